/** PostgreSQL through pgjdbc, directly or behind PgBouncer. */
@NullMarked
package dev.poolscope.server.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
