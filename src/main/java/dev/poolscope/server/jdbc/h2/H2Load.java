package dev.poolscope.server.jdbc.h2;

import dev.poolscope.server.jdbc.LoadRules;
import dev.poolscope.server.jdbc.SqlNames.Name;
import dev.poolscope.server.jdbc.SqlNames.Use;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Load on H2. It does not say what a stored function does, so any that its catalogue lists is refused. */
final class H2Load implements LoadRules {
    /** H2's catalogue leaves out its own functions. These are the ones that act outside a transaction. */
    private static final Set<String> H2_ACTIONS =
            Set.of("FILE_WRITE", "CSVWRITE", "LINK_SCHEMA", "ABORT_SESSION", "CANCEL_SESSION");

    @Override
    public ScratchSchemas scratchSchemas() {
        return (first, last) -> "system_range(" + first + ", " + last + ")";
    }

    @Override
    public Optional<String> objection(Connection connection, Set<Name> names) throws SQLException {
        Set<String> called = names.stream()
                .filter(name -> name.use() == Use.CALL)
                .map(name -> name.text().toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        var refused = new HashSet<>(H2_ACTIONS);
        try (PreparedStatement query =
                        connection.prepareStatement("SELECT upper(routine_name) FROM information_schema.routines");
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                refused.add(row.getString(1));
            }
        }
        return called.stream().filter(refused::contains).findFirst().map(name -> name + "()");
    }
}
