package dev.poolscope.agent.core;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Reads what one connection is doing from its driver's fields. It takes no lock and changes nothing. */
interface DriverProbe {
    /** Null for an unknown driver, or a version with other private fields. */
    static @Nullable DriverProbe of(Connection connection, Reflection reflection) {
        DriverProbe postgres = PostgresDriver.of(connection, reflection);
        return postgres != null ? postgres : MySqlDriver.of(connection, reflection);
    }

    boolean inTransaction();

    /** The thread that is talking to the server, if the driver tells. */
    @Nullable
    Thread user();

    /** An object that differs from one execution to the next; null between them, and where the statement is unknown. */
    @Nullable
    Object execution();

    Object queryOf(Object execution);

    String sqlOf(Object query);

    /** Whether it is talking to the server although there is neither a user nor an execution to show for it. */
    default boolean isBusyUnseen() {
        return false;
    }

    /** If not, a call such as commit shows only in the holder's stack. */
    default boolean showsEveryCall() {
        return true;
    }

    /** What counts the query's executions, if the driver has that. Only the holder may ask. */
    default @Nullable Object counterOf(Object query) {
        return null;
    }

    default int count(Object counter) {
        return 0;
    }
}
