package dev.poolscope.server.jdbc.postgres;

import dev.poolscope.server.jdbc.SqlNames;
import dev.poolscope.server.jdbc.SqlNames.Name;
import dev.poolscope.server.jdbc.SqlNames.Use;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Asks PostgreSQL's catalogue which functions some names lead to. Every overload in every schema counts, since a script
 * may change its search path. Nothing is planned or run, so this works on a standby too.
 */
final class PostgresCalls {
    /** Volatile, but with no effect that outlives a rollback. They count only as the server's or an extension's code. */
    private static final Set<String> HARMLESS = Set.of("""
        random random_normal array_sample array_shuffle gen_random_uuid gen_random_bytes uuidv4 uuidv7 uuid_generate_v4
        clock_timestamp timeofday pg_sleep pg_sleep_for pg_sleep_until currval lastval set_config
        pg_advisory_xact_lock pg_advisory_xact_lock_shared pg_try_advisory_xact_lock pg_try_advisory_xact_lock_shared
        pg_blocking_pids pg_is_in_recovery pg_current_wal_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn
        pg_last_xact_replay_timestamp pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size
        pg_database_size pg_stat_statements pg_stat_statements_info""".split("\\s+"));

    /**
     * Objects from 16384 on are not the server's own. A stored expression holds the ids that the server resolved, so
     * views, row policies, domain checks, default arguments and SQL-standard bodies are followed exactly. Kinds: f is a
     * function, r a relation, t a type that a value is made into, and c the type of a column.
     */
    private static final String REACHED = """
        WITH RECURSIVE written AS (
          SELECT * FROM ROWS FROM (pg_catalog.unnest(?::text[]), pg_catalog.unnest(?::text[]::name[]),
                                   pg_catalog.unnest(?::text[]::name[])) AS w(use, qualifier, name)
        ), reached(kind, id, origin) AS (
          SELECT * FROM (
            SELECT 'f'::text, p.oid, w.name FROM written w JOIN pg_catalog.pg_proc p ON p.proname = w.name
              JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
              WHERE (w.use = 'CALL' AND w.qualifier IN ('', 'pg_temp', n.nspname)
                     OR w.use = 'FIELD' AND p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1)
                AND 'internal'::regtype <> ALL (p.proargtypes)
            UNION SELECT 'f', o.oprcode::oid, o.oprname FROM written w JOIN pg_catalog.pg_operator o
              ON w.use = 'OPERATOR' AND o.oid >= 16384 AND pg_catalog.strpos(w.name::text, o.oprname::text) > 0
            UNION SELECT 'r', c.oid, w.name FROM written w JOIN pg_catalog.pg_class c ON c.relname = w.name
              WHERE c.oid >= 16384
            UNION SELECT 't', t.oid, w.name FROM written w JOIN pg_catalog.pg_type t ON t.typname = w.name
              WHERE t.oid >= 16384 AND NOT EXISTS (
                SELECT FROM pg_catalog.pg_class c WHERE c.oid = t.typrelid AND c.relkind <> 'c')
          ) AS named
          UNION
          SELECT next.kind, next.id, r.origin FROM reached r, LATERAL (
            SELECT CASE m[1] WHEN 'relid' THEN 'r' WHEN 'resulttype' THEN 't' ELSE 'f' END, m[2]::oid FROM (
              SELECT ev_action::text FROM pg_catalog.pg_rewrite JOIN pg_catalog.pg_class c ON c.oid = ev_class
                WHERE r.kind = 'r' AND ev_class = r.id AND ev_type = '1' AND c.relkind = 'v'
              UNION ALL SELECT polqual::text FROM pg_catalog.pg_policy
                WHERE r.kind = 'r' AND polrelid = r.id AND polcmd IN ('r', '*')
              UNION ALL SELECT conbin::text FROM pg_catalog.pg_constraint WHERE r.kind = 't' AND contypid = r.id
              UNION ALL SELECT pg_catalog.concat(proargdefaults, pg_catalog.to_jsonb(p) ->> 'prosqlbody')
                FROM pg_catalog.pg_proc p WHERE r.kind = 'f' AND p.oid = r.id
            ) AS stored(tree), pg_catalog.regexp_matches(
                tree, ':(funcid|opfuncid|aggfnoid|winfnoid|relid|resulttype) ([0-9]+)', 'g') AS m
            UNION SELECT 'f', pg_catalog.unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn,
                aggminvtransfn, aggmfinalfn])::oid FROM pg_catalog.pg_aggregate WHERE r.kind = 'f' AND aggfnoid = r.id
            UNION SELECT 't', pg_catalog.unnest(proargtypes::oid[] || prorettype) FROM pg_catalog.pg_proc
              WHERE r.kind = 'f' AND oid = r.id
            UNION SELECT 't', pg_catalog.unnest(ARRAY[typbasetype, typelem]) FROM pg_catalog.pg_type
              WHERE r.kind = 't' AND oid = r.id
            UNION SELECT 't', atttypid FROM pg_catalog.pg_type t JOIN pg_catalog.pg_attribute ON attrelid = typrelid
              WHERE r.kind = 't' AND t.oid = r.id
            UNION SELECT 'c', atttypid FROM pg_catalog.pg_attribute WHERE r.kind = 'r' AND attrelid = r.id
            UNION SELECT 'f', castfunc FROM pg_catalog.pg_cast
              WHERE r.kind IN ('t', 'c') AND r.id IN (castsource, casttarget)
          ) AS next(kind, id)
          WHERE r.id >= 16384 AND (next.kind = 'f' OR next.id >= 16384)
        )
        SELECT DISTINCT r.origin, p.proname, p.provolatile = 'v' AS volatile, l.lanname, p.prosrc,
               p.oid < 16384 OR l.lanname IN ('c', 'internal') AS compiled
        FROM reached r JOIN pg_catalog.pg_proc p ON r.kind = 'f' AND p.oid = r.id
          JOIN pg_catalog.pg_language l ON l.oid = p.prolang
        ORDER BY 1, 2""";

    /** Declared stable, although they run the queries or views that their arguments name. */
    private static final Pattern READS_TEXT = Pattern.compile("\\w+_to_xml\\w*|crosstab\\d?|connectby|xpath_table");

    private record Routine(
            String origin, String name, boolean isVolatile, String language, String body, boolean compiled) {}

    private final Connection connection;
    private final Set<Name> followed = new HashSet<>();

    PostgresCalls(Connection connection) {
        this.connection = connection;
    }

    /** Why these names may not be used; empty if they may. */
    Optional<String> objection(Set<Name> names) throws SQLException {
        List<Name> fresh = names.stream().filter(followed::add).toList();
        for (Routine routine : fresh.isEmpty() ? List.<Routine>of() : reachedFrom(fresh)) {
            Optional<String> objection = objection(routine);
            if (objection.isPresent()) {
                return objection.map(
                        why -> routine.origin.equals(routine.name) ? why : routine.origin + ", and through it " + why);
            }
        }
        return Optional.empty();
    }

    private Optional<String> objection(Routine routine) throws SQLException {
        if (routine.isVolatile && !(routine.compiled && HARMLESS.contains(routine.name))) {
            return Optional.of(routine.name + "(), which the server lists as volatile"
                    + (routine.compiled ? "" : " (declare it STABLE if it only reads)"));
        } else if (routine.compiled && READS_TEXT.matcher(routine.name).matches()) {
            return Optional.of(routine.name + "(), which runs what a text names");
        } else if (routine.compiled) {
            return Optional.empty();
        } else if (!Set.of("sql", "plpgsql").contains(routine.language)) {
            return Optional.of(routine.name + "(), whose " + routine.language + " code cannot be checked");
        }
        // The server lets a STABLE or IMMUTABLE function call a volatile one.
        Set<Name> inside = SqlNames.in(routine.body);
        return inside.contains(new Name(Use.WORD, "", "execute"))
                ? Optional.of(routine.name + "(), whose EXECUTE cannot be checked")
                : objection(inside).map(why -> routine.name + "(), and through it " + why);
    }

    private List<Routine> reachedFrom(List<Name> names) throws SQLException {
        var routines = new ArrayList<Routine>();
        try (PreparedStatement query = connection.prepareStatement(REACHED)) {
            bind(query, 1, names, name -> name.use().name());
            bind(query, 2, names, Name::qualifier);
            bind(query, 3, names, Name::text);
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    routines.add(new Routine(
                            row.getString("origin"),
                            row.getString("proname"),
                            row.getBoolean("volatile"),
                            row.getString("lanname"),
                            row.getString("prosrc"),
                            row.getBoolean("compiled")));
                }
            }
        }
        return routines;
    }

    private void bind(PreparedStatement query, int position, List<Name> names, Function<Name, String> part)
            throws SQLException {
        query.setArray(
                position,
                connection.createArrayOf("text", names.stream().map(part).toArray()));
    }
}
