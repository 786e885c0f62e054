package dev.poolscope.server.jdbc.oracle;

import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.SqlNames.Name;
import dev.poolscope.server.jdbc.SqlNames.Use;
import dev.poolscope.util.BadInputException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Load on Oracle. It does not say what a stored function does, so any that its catalogue lists is refused. */
final class OracleLoad implements LoadRules {
    private static final Set<String> HARMLESS_PACKAGES = Set.of("STANDARD", "DBMS_STANDARD", "DBMS_RANDOM");

    private static final String NAMED = """
        SELECT owner, object_name, object_type FROM all_objects
        WHERE object_name = ? AND owner IN (?, 'PUBLIC', sys_context('USERENV', 'CURRENT_SCHEMA'))
          AND object_type IN ('FUNCTION', 'PACKAGE', 'OPERATOR', 'VIEW', 'SYNONYM')""";
    private static final String BEHIND_SYNONYM = """
        SELECT o.owner, o.object_name, o.object_type FROM all_synonyms s
          JOIN all_objects o ON o.owner = s.table_owner AND o.object_name = s.table_name
        WHERE s.synonym_name = ? AND s.owner = ?""";
    private static final String USED_BY_VIEW = """
        SELECT referenced_owner, referenced_name, referenced_type FROM all_dependencies
        WHERE name = ? AND owner = ?""";

    private record Stored(String owner, String name, String type) {}

    @Override
    public Guard guard() {
        return Guard.FIRST_STATEMENT;
    }

    @Override
    public String ping() {
        return "SELECT 1 FROM dual";
    }

    @Override
    public String catalogQuery() {
        return "SELECT count(*) FROM all_users";
    }

    @Override
    public ScratchSchemas scratchSchemas() {
        throw new BadInputException(
                "The TPC-B-like workload needs a schema of its own, which on Oracle is a user; run a script of yours instead.");
    }

    @Override
    public Optional<String> objection(Connection connection, Set<Name> names) throws SQLException {
        var pending = new ArrayDeque<Stored>();
        for (Name name : names) {
            if (name.use() == Use.WORD || name.use() == Use.FIELD) {
                for (String spelling : spellings(name.text())) {
                    pending.addAll(
                            find(connection, NAMED, spelling, name.qualifier().toUpperCase(Locale.ROOT)));
                }
            }
        }
        var seen = new HashSet<Stored>();
        for (Stored next = pending.poll(); next != null; next = pending.poll()) {
            if (!seen.add(next) || (next.owner.equals("SYS") && isHarmless(next))) {
                continue;
            }
            switch (next.type) {
                case "FUNCTION", "PACKAGE", "OPERATOR" -> {
                    return Optional.of(next.owner + "." + next.name + ", which is stored code");
                }
                case "SYNONYM" -> pending.addAll(find(connection, BEHIND_SYNONYM, next.name, next.owner));
                case "VIEW" -> pending.addAll(find(connection, USED_BY_VIEW, next.name, next.owner));
                default -> {}
            }
        }
        return Optional.empty();
    }

    private static boolean isHarmless(Stored ofSys) {
        return ofSys.type.equals("VIEW") || HARMLESS_PACKAGES.contains(ofSys.name);
    }

    private static List<String> spellings(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT)).distinct().toList();
    }

    private static List<Stored> find(Connection connection, String sql, String name, String owner) throws SQLException {
        var found = new ArrayList<Stored>();
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setString(1, name);
            query.setString(2, owner);
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    found.add(new Stored(row.getString(1), row.getString(2), row.getString(3)));
                }
            }
        }
        return found;
    }
}
