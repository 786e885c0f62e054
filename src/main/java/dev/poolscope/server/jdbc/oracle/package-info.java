/** Oracle through the thin driver. */
@NullMarked
package dev.poolscope.server.jdbc.oracle;

import org.jspecify.annotations.NullMarked;
