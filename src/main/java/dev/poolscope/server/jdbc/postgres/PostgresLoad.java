package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.SqlNames.Name;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.Set;

/** Load on PostgreSQL. */
final class PostgresLoad implements LoadRules, LoadRules.ScratchSchemas {
    /** The state with which the driver gives up at its maxResultBuffer. */
    private static final String RESULT_TOO_LARGE = "08S01";

    @Override
    public Guard guard() {
        return Guard.INLINE;
    }

    @Override
    public Optional<String> objection(Connection connection, Set<Name> names) throws SQLException {
        return new PostgresCalls(connection).objection(names);
    }

    @Override
    public String questionMark() {
        return "??";
    }

    @Override
    public int textType() {
        return Types.OTHER;
    }

    @Override
    public boolean buffersResults() {
        return true;
    }

    @Override
    public boolean isResultTooLarge(SQLException failure) {
        return RESULT_TOO_LARGE.equals(failure.getSQLState());
    }

    @Override
    public String catalogQuery() {
        return "SELECT count(*) FROM pg_catalog.pg_proc WHERE proname LIKE '%a%'";
    }

    @Override
    public Optional<String> kneeScript() {
        return Optional.of("""
                BEGIN;
                -- The shared lock only counts who is inside.
                SELECT pg_advisory_xact_lock_shared(1886351212, 12);
                SELECT pg_sleep(0.02 * greatest(1, count(*) / 12.0) ^ 1.3)
                FROM pg_locks WHERE classid = 1886351212;
                END;
                """);
    }

    @Override
    public ScratchSchemas scratchSchemas() {
        return this;
    }

    @Override
    public String numbers(int first, int last) {
        return "generate_series(" + first + ", " + last + ") AS x";
    }

    @Override
    public String analyze(String tables) {
        return "VACUUM ANALYZE " + tables + ";";
    }
}
