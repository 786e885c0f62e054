package dev.poolscope.server.jdbc.mysql;

import dev.poolscope.server.MySqlText;
import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.Sql;
import dev.poolscope.server.jdbc.SqlNames;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Load on MySQL and MariaDB. A read-only session refuses writes and DDL; the checks here cover what it lets through. */
final class MySqlLoad implements LoadRules, LoadRules.ScratchSchemas {
    private static final int FETCH_SIZE = 1_000;

    private static final Pattern RUN_BY_SERVER = Pattern.compile("/\\*M?!");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_$ -]*");
    /** SET LOCAL is the same as SET SESSION here. */
    private static final Pattern LASTING_SET = Pattern.compile("(?i)(?:^|;)\\s*+set\\b(?!\\s++transaction\\s)");

    private static final Pattern SHARED_LOCK = Pattern.compile("(?i)\\b(for\\s++share|lock\\s++in\\s++share)\\b");

    /** The server's own functions, and its usual plugins', whose effect outlives a rollback. */
    private static final Pattern ACTING =
            Pattern.compile("get_lock|release_lock|release_all_locks|setval|set_firewall_mode"
                    + "|load_rewrite_rules|sys_(exec|eval|set)|(group_replication|asynchronous_connection_failover|keyring|audit_log"
                    + "|version_tokens|spider|mysql_firewall|innodb_redo_log)_\\w+|service_\\w+_locks");

    private static final String STORED = """
        select routine_name, null from information_schema.routines
         where routine_type = 'FUNCTION' and routine_name = ? and routine_schema in (?, database())
        union all
        select null, view_definition from information_schema.views where table_name = ? and table_schema in (?, database())""";

    private record Stored(
            @Nullable String function, @Nullable String view) {}

    @Override
    public Guard guard() {
        return Guard.SESSION;
    }

    @Override
    public void guardSession(Connection connection, boolean readOnly) throws SQLException {
        connection.unwrap(MySqlConnection.class).guard(readOnly);
    }

    @Override
    public String codeToCheck(String sql) {
        var code = new StringBuilder();
        for (MySqlText.Piece piece : MySqlText.pieces(sql)) {
            if (piece.kind() == MySqlText.Kind.BLOCK_COMMENT
                    && RUN_BY_SERVER.matcher(piece.text()).lookingAt()) {
                throw refusal("the server runs what a /*! comment holds");
            } else if (piece.kind() == MySqlText.Kind.TEXT && (!piece.closed() || hasEscapedQuote(piece))) {
                throw refusal("where a text with a backslash before a quote ends depends on sql_mode");
            } else if (piece.kind() == MySqlText.Kind.NAME
                    && !PLAIN_NAME.matcher(piece.body()).matches()) {
                throw refusal("the name " + piece.text() + " cannot be checked");
            }
            code.append(plain(piece));
        }
        if (LASTING_SET.matcher(code).find()) {
            throw refusal("SET would stay on the pooled connection, even with LOCAL");
        } else if (SHARED_LOCK.matcher(code).find()) {
            throw refusal("this locks rows");
        }
        return code.toString();
    }

    private static boolean hasEscapedQuote(MySqlText.Piece text) {
        return text.body().replace("\\\\", "").contains("\\" + text.text().charAt(0));
    }

    /** Under ANSI_QUOTES a text in double quotes is a name. A name that starts with $ must not pass for a dollar quote. */
    private static String plain(MySqlText.Piece piece) {
        return switch (piece.kind()) {
            case CODE -> piece.text().replaceAll("-(?=-)", "- ").replaceAll("(?<![\\w$])\\$++[\\w$]*+", "\"$0\"");
            case TEXT, NAME ->
                piece.text().startsWith("'")
                                || !PLAIN_NAME.matcher(piece.body()).matches()
                        ? "''"
                        : '"' + piece.body() + '"';
            case LINE_COMMENT, BLOCK_COMMENT -> " ";
        };
    }

    private static BadInputException refusal(String reason) {
        return new BadInputException(reason + ", and this load is read-only; allow writes to run it.");
    }

    /** What a stored function declares of its effects is not enforced, so each is refused, also inside a view. */
    @Override
    public Optional<String> objection(Connection connection, Set<SqlNames.Name> names) throws SQLException {
        List<String> loadable = MySqlGrants.ifAllowed(
                        () -> Sql.list(connection, "select lower(name) from mysql.func", row -> row.getString(1)))
                .orElse(List.of());
        var pending = new ArrayDeque<>(names);
        var seen = new HashSet<>(names);
        for (SqlNames.Name name = pending.poll(); name != null; name = pending.poll()) {
            boolean call = name.use() == SqlNames.Use.CALL;
            String lower = name.text().toLowerCase(Locale.ROOT);
            if (call && (ACTING.matcher(lower).matches() || loadable.contains(lower))) {
                return Optional.of(lower + "()");
            } else if (name.use() == SqlNames.Use.OPERATOR) {
                continue;
            }
            for (Stored stored : find(connection, name)) {
                if (stored.function != null && call) {
                    return Optional.of(stored.function + "(), which is stored code");
                } else if (stored.view != null) {
                    String code = MySqlText.pieces(stored.view).stream()
                            .map(MySqlLoad::plain)
                            .collect(Collectors.joining());
                    SqlNames.in(code).stream().filter(seen::add).forEach(pending::add);
                }
            }
        }
        return Optional.empty();
    }

    private static List<Stored> find(Connection connection, SqlNames.Name name) throws SQLException {
        return Sql.list(
                connection,
                STORED,
                row -> new Stored(row.getString(1), row.getString(2)),
                name.text(),
                name.qualifier(),
                name.text(),
                name.qualifier());
    }

    @Override
    public String escaped(String data) {
        return data.replace("\\", "\\\\").replace("'", "''");
    }

    /** Without one, the driver holds a whole result in memory. */
    @Override
    public int fetchSize() {
        return FETCH_SIZE;
    }

    @Override
    public String catalogQuery() {
        return "SELECT count(*) FROM information_schema.collations WHERE collation_name LIKE '%a%'";
    }

    @Override
    public ScratchSchemas scratchSchemas() {
        return this;
    }

    /** By digits, since a recursive query stops at 1,000 rows and only MariaDB has sequence tables. */
    @Override
    public String numbers(int first, int last) {
        String digits = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        var sum = new StringBuilder(String.valueOf(first));
        var tables = new ArrayList<String>();
        for (int unit = 1; tables.isEmpty() || unit <= last - first; unit *= 10) {
            sum.append(" + ").append(unit).append(" * d").append(unit).append(".d");
            tables.add(digits + " d" + unit);
        }
        return "(SELECT " + sum + " AS x FROM " + String.join(", ", tables) + ") numbers WHERE x <= " + last
                + " ORDER BY x";
    }

    @Override
    public String drop(String schema) {
        return "DROP SCHEMA IF EXISTS " + schema + ";";
    }

    @Override
    public ResultSet list(Connection connection) throws SQLException {
        return connection.getMetaData().getCatalogs();
    }
}
