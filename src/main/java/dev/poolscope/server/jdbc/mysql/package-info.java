/** MySQL and MariaDB, both through MariaDB's driver. */
@NullMarked
package dev.poolscope.server.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
