package dev.poolscope.server.jdbc;

import dev.poolscope.server.Vendor;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.Set;

/** How load runs on one kind of server. The defaults are those of standard SQL and plain JDBC. */
public interface LoadRules {
    /** How the server is made to refuse the writes of a read-only load. */
    enum Guard {
        /** SET TRANSACTION READ ONLY travels with the statement, which costs little and is safe behind a pooler. */
        INLINE,
        /** It is sent before a transaction's first statement, and no other SET TRANSACTION may follow. */
        FIRST_STATEMENT,
        /** By {@link #guardSession}. */
        SESSION,
        /** Only by the rollback that ends each transaction. */
        ROLLBACK
    }

    /** The SQL that differs in making a schema for one run, filling it and dropping it. */
    interface ScratchSchemas {
        /** A table whose column x holds these numbers. */
        String numbers(int first, int last);

        /** What to run once these tables are filled. */
        default String analyze(String tables) {
            return "";
        }

        default String drop(String schema) {
            return "DROP SCHEMA IF EXISTS " + schema + " CASCADE;";
        }

        /** Names in the first column. */
        default ResultSet list(Connection connection) throws SQLException {
            return connection.getMetaData().getSchemas();
        }
    }

    static LoadRules of(Vendor vendor) {
        return Dialect.of(vendor).map(Dialect::loadRules).orElseGet(() -> new LoadRules() {});
    }

    default Guard guard() {
        return Guard.ROLLBACK;
    }

    /** Called at each borrow, outside a transaction, so a load that writes can follow one that does not. */
    default void guardSession(Connection connection, boolean readOnly) throws SQLException {}

    /**
     * A read-only load's statement as the checks are to read it: in standard quoting, without what this server skips.
     *
     * @throws BadInputException if it holds something of this server's own that such a load may not run
     */
    default String codeToCheck(String sql) {
        return sql;
    }

    /** What these names lead to that a rollback may not undo, as in "this uses …"; empty if nothing. */
    default Optional<String> objection(Connection connection, Set<SqlNames.Name> names) throws SQLException {
        return Optional.of("a server whose catalogue Poolscope cannot read");
    }

    /** What the driver takes for a question mark that is an operator. */
    default String questionMark() {
        return "?";
    }

    /** Data as it is written between apostrophes. */
    default String escaped(String data) {
        return data.replace("'", "''");
    }

    /** The JDBC type under which the server reads a text as it would read a literal. */
    default int textType() {
        return Types.VARCHAR;
    }

    /** Whether executing a statement fetches all its rows, unless it has a fetch size and is in a transaction. */
    default boolean buffersResults() {
        return false;
    }

    default boolean isResultTooLarge(SQLException failure) {
        return false;
    }

    /** Zero leaves it to the driver. */
    default int fetchSize() {
        return 0;
    }

    default String ping() {
        return "SELECT 1";
    }

    default String catalogQuery() {
        return "SELECT count(*) FROM information_schema.tables";
    }

    /** A transaction of 20 ms that slows down once more than 12 run at once. */
    default Optional<String> kneeScript() {
        return Optional.empty();
    }

    /** Throws {@link BadInputException} if a run cannot have a schema of its own. */
    default ScratchSchemas scratchSchemas() {
        throw new BadInputException("The TPC-B-like workload cannot run on this kind of server.");
    }
}
