package dev.poolscope.server.jdbc;

/** What pg_stat_statements has counted for one statement in the connection's database. */
public record StatementStatistics(String sql, long calls, double totalMs) {

    /** The login may not read this statement, since another user ran it. */
    public boolean isHidden() {
        return sql.equals("<insufficient privilege>");
    }
}
