package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.DriverError;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.ServerQueries.Signal;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.oracle.OracleContext.Hosting;
import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cancels and kills Oracle's sessions, in the way that the database's host allows. */
record OracleSignals(Connection monitor, OracleContext context) {
    private static final int INVALID_SESSION = 26;
    private static final int OWN_SESSION = 27;
    private static final int NO_SUCH_SESSION = 30;
    private static final int MARKED_FOR_KILL = 31;

    private static final String RDS_PACKAGE =
            "select count(*) from all_objects where owner = 'RDSADMIN' and object_name = 'RDSADMIN_UTIL'";

    /** Null if the login has what it needs. */
    @Nullable
    String missingGrant() throws SQLException {
        if (context.hosting() == Hosting.AMAZON_RDS) {
            return Sql.one(monitor, RDS_PACKAGE, row -> row.getInt(1) > 0)
                    ? null
                    : "GRANT EXECUTE ON RDSADMIN.RDSADMIN_UTIL TO " + context.user();
        }
        return context.mayAlterSystem() ? null : "GRANT ALTER SYSTEM TO " + context.user();
    }

    /** Returns false if that very session is gone. */
    boolean send(SessionKey session, Signal signal) throws SQLException {
        if (signal == Signal.CANCEL) {
            checkCanCancel();
        }
        try {
            Sql.execute(monitor, statementFor(session, signal));
            return true;
        } catch (SQLException e) {
            if (has(e, MARKED_FOR_KILL)) {
                return true;
            } else if (has(e, NO_SUCH_SESSION) || has(e, INVALID_SESSION)) {
                return false;
            } else if (has(e, OWN_SESSION)) {
                throw ServerLink.ownSession(session);
            } else if (OracleViews.isMissingGrant(e)) {
                String grant = missingGrant();
                throw new TargetException(
                        Fault.Kind.DENIED,
                        grant == null
                                ? "The server refuses to signal session " + session
                                        + ", although the monitor login has the"
                                        + " grant; a lockdown profile may forbid it: "
                                        + DriverError.of(Vendor.ORACLE, e).reason() + "."
                                : "Signalling session " + session + " needs " + grant + ".");
            }
            throw e;
        }
    }

    private void checkCanCancel() throws SQLException {
        boolean autonomous = context.hosting() == Hosting.AUTONOMOUS;
        if (autonomous || monitor.getMetaData().getDatabaseMajorVersion() < OracleContext.VERSION_18C) {
            throw new TargetException(
                    Fault.Kind.OTHER,
                    (autonomous ? "Autonomous Database" : "Oracle before 18c")
                            + " cannot cancel another session's statement; kill the session instead.");
        }
    }

    /** ALTER SYSTEM takes no bind variables, so these are built from numbers alone. The serial number is the guard. */
    private String statementFor(SessionKey session, Signal signal) {
        if (context.hosting() == Hosting.AMAZON_RDS) {
            String target = "sid => " + session.id() + ", serial => " + session.birth();
            return signal == Signal.KILL
                    ? "begin rdsadmin.rdsadmin_util.kill(" + target + ", method => 'IMMEDIATE'); end;"
                    : "begin rdsadmin.rdsadmin_util.cancel(" + target + "); end;";
        }
        String target = "'" + session.id() + "," + session.birth() + ",@" + session.instance() + "'";
        return signal == Signal.KILL
                ? "alter system kill session " + target + " immediate"
                : "alter system cancel sql " + target;
    }

    /** A procedure may raise an error of its own that quotes the server's. */
    private static boolean has(SQLException failure, int code) {
        return failure.getErrorCode() == code
                || String.valueOf(failure.getMessage()).contains(String.format(Locale.ROOT, "ORA-%05d", code));
    }
}
