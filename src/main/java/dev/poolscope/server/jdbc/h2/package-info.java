/** H2, for the demo. */
@NullMarked
package dev.poolscope.server.jdbc.h2;

import org.jspecify.annotations.NullMarked;
