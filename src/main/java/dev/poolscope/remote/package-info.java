/** What the sources of pools that live elsewhere share: addresses, TLS and time limits. */
@NullMarked
package dev.poolscope.remote;

import org.jspecify.annotations.NullMarked;
