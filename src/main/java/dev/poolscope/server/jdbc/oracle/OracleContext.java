package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.server.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Where in an Oracle database the monitor is logged in, and as whom. None of it needs a grant.
 *
 * @param name differs between a primary and its standby, and between containers
 * @param user quoted, for a statement that a DBA can run
 */
record OracleContext(
        String name, String user, Container container, Hosting hosting, boolean standby, boolean mayAlterSystem) {
    /** CANCEL SQL and the CLOUD_SERVICE attribute came with it. */
    static final int VERSION_18C = 18;

    private static final String CONTEXT = """
        select sys_context('USERENV', 'DB_UNIQUE_NAME') || '.' || sys_context('USERENV', 'DB_DOMAIN')
                 || '/' || sys_context('USERENV', 'CON_NAME') as db,
               user as me,
               sys_context('USERENV', 'CON_ID') as con_id,
               sys_context('USERENV', 'DATABASE_ROLE') as database_role,
               (select count(*) from session_privs where privilege = 'ALTER SYSTEM') as alters_system,
               (select count(*) from all_users where username = 'RDSADMIN') as on_rds
          from dual
        """;

    private static final String AUTONOMOUS = "select count(sys_context('USERENV', 'CLOUD_SERVICE')) from dual";

    enum Container {
        /** The database has no containers. */
        NONE,
        ROOT,
        PLUGGABLE
    }

    enum Hosting {
        SELF_MANAGED,
        AMAZON_RDS,
        AUTONOMOUS
    }

    static OracleContext read(Connection monitor) throws SQLException {
        boolean autonomous = monitor.getMetaData().getDatabaseMajorVersion() >= VERSION_18C
                && Sql.one(monitor, AUTONOMOUS, row -> row.getInt(1) > 0);
        return Sql.one(monitor, CONTEXT, row -> {
            boolean altersSystem = row.getInt("alters_system") > 0;
            // RDS Custom has the schema too, but lets its users alter the system.
            boolean rds = row.getInt("on_rds") > 0 && !altersSystem;
            Container container = switch (row.getInt("con_id")) {
                case 0 -> Container.NONE;
                case 1 -> Container.ROOT;
                default -> Container.PLUGGABLE;
            };
            return new OracleContext(
                    row.getString("db"),
                    Dialect.quoted(row.getString("me")),
                    container,
                    autonomous ? Hosting.AUTONOMOUS : rds ? Hosting.AMAZON_RDS : Hosting.SELF_MANAGED,
                    !"PRIMARY".equals(row.getString("database_role")),
                    altersSystem);
        });
    }
}
