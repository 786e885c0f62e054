package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.Login;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.jdbc.ServerLink;
import dev.poolscope.server.jdbc.Sql;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's views as tables of H2 in Oracle mode, on which the product's queries run unchanged. It checks joins, filters
 * and arithmetic. Statements that H2 has no counterpart for are recorded instead.
 */
public final class StubOracle implements AutoCloseable {
    static final Login LOGIN = new Login("jdbc:oracle:thin:@//db:1521/shop", "monitor", null);

    /** A date is a number of days, so that subtracting two gives what it does on Oracle. */
    private static final String VIEWS = """
        create alias sys_context for 'dev.poolscope.server.jdbc.oracle.StubOracle.sysContext';
        create alias to_number for 'dev.poolscope.server.jdbc.oracle.StubOracle.toNumber';
        create constant sysdate value 1000;
        create schema dbms_debug_jdwp;
        create constant dbms_debug_jdwp.current_session_serial value 77;
        create table userenv (name varchar primary key, value varchar);
        insert into userenv values ('DB_UNIQUE_NAME', 'shop_a'), ('CON_NAME', 'shop'), ('CON_ID', '0'),
            ('DATABASE_ROLE', 'PRIMARY'), ('INSTANCE', '1'), ('SID', '1');
        create table sessions (inst_id int default 1, sid int, serial# int default 7, saddr varchar,
            username varchar default 'APP', type varchar default 'USER', ownerid bigint default 2147483644,
            program varchar default 'JDBC Thin Client', machine varchar default 'web1', port int default 40000,
            status varchar default 'INACTIVE', taddr varchar, sql_id varchar, prev_sql_id varchar,
            state varchar default 'WAITING', wait_class varchar default 'Idle',
            event varchar default 'SQL*Net message from client', blocking_session_status varchar default 'NO HOLDER',
            blocking_instance int, blocking_session int, last_call_et int default 0);
        create table transactions (inst_id int, ses_addr varchar, start_date number);
        create table resource_limits (inst_id int, resource_name varchar, current_utilization int, limit_value varchar);
        create table parameters (inst_id int, name varchar, value varchar, primary key (inst_id, name));
        insert into parameters values (1, 'resource_limit', 'TRUE'), (1, 'max_idle_time', '0'),
            (1, 'cluster_database', 'FALSE');
        create table v$system_parameter (con_id int, name varchar, value varchar);
        create table v$sqlstats (sql_id varchar, sql_text varchar);
        create table v$database as select 4242 as dbid;
        create table session_privs as select 'ALTER SYSTEM' as privilege;
        create table all_users (username varchar, oracle_maintained varchar);
        insert into all_users values ('SYS', 'Y'), ('MONITOR', 'N'), ('APP', 'N');
        create table all_objects (owner varchar, object_name varchar);
        create table dba_users (username varchar, profile varchar);
        insert into dba_users values ('MONITOR', 'DEFAULT'), ('APP', 'DEFAULT');
        create table dba_profiles (profile varchar, resource_name varchar, limit varchar,
            primary key (profile, resource_name));
        insert into dba_profiles values ('DEFAULT', 'SESSIONS_PER_USER', 'UNLIMITED'),
            ('DEFAULT', 'IDLE_TIME', 'UNLIMITED');
        create table cdb_profiles (con_id int, profile varchar, resource_name varchar, limit varchar);
        create table dba_container_data (username varchar, default_attr varchar, object_name varchar,
            all_containers varchar);
        """;

    /** The ALTER and PL/SQL statements that were sent. */
    final List<String> sent = new ArrayList<>();
    /** A statement that holds the key fails with the value. */
    final Map<String, SQLException> failures = new HashMap<>();

    int version = 19;
    int logins;
    /** The connections of this many logins have been cut. */
    int brokenUpTo;

    private final Connection h2;

    StubOracle() throws SQLException {
        h2 = DriverManager.getConnection(
                "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle;NON_KEYWORDS=LIMIT,VALUE", "monitor", "");
        run(VIEWS);
        views("session", "sessions");
        views("transaction", "transactions");
        views("resource_limit", "resource_limits");
        views("parameter", "parameters");
    }

    /** A V$ view is its GV$ view for the monitor's instance, without the instance's number. */
    private void views(String name, String table) throws SQLException {
        run("create view gv$" + name + " as select * from " + table);
        run("create view v$" + name + " as select * except (inst_id) from " + table + " where inst_id = 1");
    }

    public static @Nullable String sysContext(Connection connection, String namespace, String name)
            throws SQLException {
        return Sql.list(
                        connection,
                        "select value from userenv where name = ? and ? = 'USERENV'",
                        row -> row.getString(1),
                        name,
                        namespace)
                .stream()
                .findFirst()
                .orElse(null);
    }

    public static BigDecimal toNumber(String text) {
        return new BigDecimal(text);
    }

    static SQLException error(int code, String... linesAfterCode) {
        return new SQLException(
                String.format(Locale.ROOT, "ORA-%05d: %s", code, String.join("\n", linesAfterCode)), "72000", code);
    }

    void run(String sql) throws SQLException {
        Sql.execute(h2, sql);
    }

    void context(String name, String value) throws SQLException {
        run("merge into userenv key (name) values ('" + name + "', '" + value + "')");
    }

    /** An idle session of APP on instance 1, but for the assignments. */
    void session(int sid, String... assignments) throws SQLException {
        run("insert into sessions (sid, saddr) values (" + sid + ", 'new')");
        run(Stream.concat(Stream.of(assignments), Stream.of("saddr = 'S" + sid + "'"))
                .collect(Collectors.joining(", ", "update sessions set ", " where saddr = 'new'")));
    }

    /** Oracle says of a view that may not be read that it does not exist. */
    void revoke(String... views) {
        Stream.of(views).forEach(view -> failures.put(" " + view, error(942, "table or view does not exist")));
    }

    ServerLink link() {
        return new ServerLink("ora", () -> LOGIN, _ -> connect());
    }

    ServerState read() {
        try (ServerLink link = link()) {
            return link.read();
        }
    }

    Connection connect() {
        int login = ++logins;
        return proxy(Connection.class, (_, method, arguments) -> switch (method.getName()) {
            case "close", "setNetworkTimeout" -> null;
            case "isValid" -> login > brokenUpTo;
            case "getMetaData" -> metaData();
            case "createStatement" -> recorder();
            case "prepareStatement" -> {
                if (login <= brokenUpTo) {
                    throw error(12537, "TNS:connection closed");
                }
                failIfAsked((String) arguments[0]);
                yield onH2(method, arguments);
            }
            default -> onH2(method, arguments);
        });
    }

    private @Nullable Object onH2(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(h2, arguments);
        } catch (InvocationTargetException e) {
            // Not an SQLException, which the product might take for a missing grant or cover by a fallback.
            throw new AssertionError("H2 cannot run the statement", e.getCause());
        }
    }

    private void failIfAsked(String sql) throws SQLException {
        for (Map.Entry<String, SQLException> failure : failures.entrySet()) {
            if (sql.contains(failure.getKey())) {
                throw failure.getValue();
            }
        }
    }

    private Statement recorder() {
        return proxy(Statement.class, (_, method, arguments) -> {
            if (!method.getName().equals("execute")) {
                return null;
            }
            failIfAsked((String) arguments[0]);
            return sent.add((String) arguments[0]);
        });
    }

    private DatabaseMetaData metaData() {
        return proxy(DatabaseMetaData.class, (_, method, _) -> switch (method.getName()) {
            case "getDatabaseMajorVersion" -> version;
            case "getDatabaseMinorVersion" -> 0;
            case "getURL" -> LOGIN.url();
            default -> throw new UnsupportedOperationException(method.getName());
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(StubOracle.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() throws SQLException {
        h2.close();
    }
}
