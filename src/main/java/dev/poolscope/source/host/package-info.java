/** Running commands and finding JVMs on this machine, on ssh hosts, in containers and in pods, with the user's own tools. */
@NullMarked
package dev.poolscope.source.host;

import org.jspecify.annotations.NullMarked;
