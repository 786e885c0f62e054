package dev.poolscope.load;

import dev.poolscope.load.script.SqlTemplate;
import dev.poolscope.load.script.Variables;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A data source, with the statement texts that were worked out for its kind of server. */
final class Route {
    private static final int MAX_CHECKED = 200;
    private static final int MAX_CHECKED_LENGTH = 2_000;

    private final DataSource source;
    private final Workload workload;
    private final boolean readOnly;
    private final Map<String, CallGuard> guardsByUrl;
    private final Map<SqlTemplate, SqlText> texts = new ConcurrentHashMap<>();
    /** Texts with variables written in that have passed the read-only checks. */
    private final Set<String> checked = ConcurrentHashMap.newKeySet();

    private final FreshValues freshValues = new FreshValues();
    private volatile @Nullable Vendor kind;
    private volatile LoadRules rules = LoadRules.of(Vendor.OTHER);
    private volatile @Nullable CallGuard guard;

    /**
     * A statement as it is sent, and with a {@link LoadRules.Guard#INLINE} guard.
     *
     * @param opening as the first statement of a read-only transaction
     * @param enclosed as a read-only transaction of its own
     */
    record SqlText(String plain, String opening, String enclosed) {}

    Route(DataSource source, Workload workload, Map<String, CallGuard> guardsByUrl) {
        this.source = source;
        this.workload = workload;
        this.guardsByUrl = guardsByUrl;
        readOnly = !workload.allowWrites();
    }

    Connection borrow() throws SQLException {
        return source.getConnection();
    }

    /** {@link Vendor#OTHER} until a connection has been prepared. */
    Vendor vendor() {
        return Objects.requireNonNullElse(kind, Vendor.OTHER);
    }

    FreshValues freshValues() {
        return freshValues;
    }

    boolean isReadOnly() {
        return readOnly;
    }

    /** The rules of its server. Until a read-only workload has passed that server's catalogue, this checks it first. */
    LoadRules prepare(Connection connection) throws SQLException {
        Vendor known = kind;
        if (known == null) {
            known = Vendor.named(connection.getMetaData().getDatabaseProductName());
            if (readOnly) {
                var fresh = new CallGuard(known);
                CallGuard shared =
                        guardsByUrl.computeIfAbsent(connection.getMetaData().getURL(), _ -> fresh);
                connection.setAutoCommit(true);
                shared.checkScripts(workload, connection);
                guard = shared;
            }
            rules = LoadRules.of(known);
            kind = known;
        }
        return rules;
    }

    /** Also adds the values to bind to {@code parameters}. */
    SqlText render(SqlTemplate template, Variables variables, Connection connection, List<Object> parameters)
            throws SQLException {
        boolean constant = template.bind(variables, parameters);
        SqlText text = constant ? texts.get(template) : null;
        if (text == null) {
            String sql = template.render(variables, rules);
            if (readOnly && template.pastesText(variables) && !checked.contains(sql)) {
                ReadOnlyRule.check(sql);
                Objects.requireNonNull(guard).check(sql, connection);
                if (checked.size() < MAX_CHECKED && sql.length() < MAX_CHECKED_LENGTH) {
                    checked.add(sql);
                }
            }
            text = readOnly
                    ? new SqlText(sql, "SET TRANSACTION READ ONLY;" + sql, "BEGIN READ ONLY;" + sql + "\n;ROLLBACK")
                    : new SqlText(sql, sql, sql);
            if (constant) {
                texts.put(template, text);
            }
        }
        return text;
    }
}
