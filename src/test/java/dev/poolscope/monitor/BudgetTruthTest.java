package dev.poolscope.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.budget.Budget;
import dev.poolscope.budget.ServerBudget;
import dev.poolscope.monitor.World.Access;
import dev.poolscope.monitor.World.Client;
import dev.poolscope.monitor.World.Server;
import dev.poolscope.monitor.World.Source;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.server.Pooler;
import dev.poolscope.util.Verdict;
import dev.poolscope.util.Verdict.Answer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** Over combinations of source, server link, grant, pooler and limit, the verdict is right or "could not tell". */
class BudgetTruthTest {
    private enum View {
        AGENT,
        AGENT_UNDER_AN_ALIAS,
        JMX,
        METRICS,
        PROMETHEUS,
        AGENT_AND_PROMETHEUS,
        PARTIAL_PROMETHEUS,
        UNREADABLE_LIBRARY,
        BEHIND_A_POOLER
    }

    /** Pools that only a count can place, on the word that they use {@code named}, where they are not or not again. */
    private record Claim(Server named, List<Client> own, int open, int replicas) {}

    private static final class Case {
        final World world = new World();
        final List<Claim> claims = new ArrayList<>();
        final Random random;
        final List<String> story = new ArrayList<>();

        /** One case in three has only servers that can be seen, rightly named. */
        final boolean tidy;

        boolean allSeen = true;

        /** A source that only counts hides the login, unless its sessions are the only ones that could be its own. */
        boolean loginsCounted;

        /** Whether nothing that is seen leads from some pool to its server, so that only the whole verdict can miss it. */
        boolean strays;

        Case(long seed) {
            random = new Random(new SplittableRandom(seed).nextLong());
            tidy = random.nextInt(3) == 0;
            world.server(
                    "primary",
                    tidy ? Access.FULL : pick(Access.FULL, Access.FULL, Access.FULL, Access.NO_GRANT, Access.REFUSED));
            world.server(
                    "standby",
                    tidy ? Access.FULL : pick(Access.FULL, Access.FULL, Access.NO_GRANT, Access.NOT_MONITORED));
            for (Server server : world.servers) {
                if (random.nextInt(3) == 0) {
                    int open = random.nextInt(1, 12);
                    server.connect(pick("app", "batch"), pick("shop", "stock"), open, open, World.STRANGER);
                }
            }
            IntStream.range(0, random.nextInt(1, 4)).forEach(service -> addService("service" + service));
            world.servers.forEach(this::setLimits);
        }

        @SafeVarargs
        private <T> T pick(T... choices) {
            return choices[random.nextInt(choices.length)];
        }

        private void setLimits(Server server) {
            server.usable = near(server, null, null);
            if (random.nextInt(3) == 0) {
                server.perUser.put("app", near(server, "app", null));
            }
            if (random.nextInt(3) == 0) {
                server.perDatabase.put("shop", near(server, null, "shop"));
            }
            story.add(server.name + " (" + server.access + ") admits "
                    + List.of(server.usable, server.perUser, server.perDatabase) + " and has "
                    + server.clients.stream()
                            .map(client -> client.sessions().size() + " " + client.user() + "/" + client.database())
                            .toList());
        }

        /** Close to the truth, so that a session counted twice or not at all changes the answer. */
        private int near(Server server, @Nullable String user, @Nullable String database) {
            int held = server.clientsOf(user, database)
                    .mapToInt(client -> client.sessions().size())
                    .sum();
            return Math.max(Math.max(1, held), server.mayOpen(user, database) + pick(-9, -1, 0, 0, 1, 50));
        }

        private void addService(String name) {
            Server home = world.servers.get(random.nextInt(4) / 3);
            Server other = world.servers.get(1 - world.servers.indexOf(home));
            Server named = switch (tidy ? 2 : random.nextInt(6)) {
                case 0 -> other;
                case 1 -> null;
                default -> home;
            };
            named = named == null || named.access == Access.NOT_MONITORED ? null : named;
            String link = named == null ? null : named.name;
            View view = pick(View.values());
            String user = pick("app", "batch");
            String database = pick("shop", "stock");
            String pool = pick("HikariPool-1", name);
            int replicas = random.nextInt(1, 4);
            int open = random.nextInt(10) == 0 ? 0 : random.nextInt(1, 20);
            int maximum = open + random.nextInt(1, 20);
            story.add("%s: %d × %d of %d as %s in %s on %s, named %s, by %s"
                    .formatted(pool, replicas, open, maximum, user, database, home.name, link, view));
            allSeen &= home.access == Access.FULL && home.equals(named) && open > 0;
            // A stranger with this login leaves open whether two sources show one pool or two.
            allSeen &= view != View.AGENT_AND_PROMETHEUS
                    || home.clientsOf(user, database).noneMatch(Client::isStranger);
            if (view == View.BEHIND_A_POOLER) {
                addPooler(name, home, link, user, database, world.behindPooler(user, database, open, maximum));
                return;
            }
            var own = new ArrayList<Client>();
            for (int replica = 0; replica < replicas; replica++) {
                Client client = home.connect(user, database, open, maximum, "JDBC");
                own.add(client);
                String instance = name + "-" + replica;
                if (view == View.AGENT || (view == View.AGENT_AND_PROMETHEUS && random.nextBoolean())) {
                    boolean inUrl = random.nextBoolean();
                    source(instance, SourceKind.AGENT, link)
                            .show(
                                    pool,
                                    null,
                                    home.url(database) + (inUrl ? "?user=" + user : ""),
                                    inUrl ? null : user,
                                    client);
                }
                switch (view) {
                    case AGENT_UNDER_AN_ALIAS ->
                        source(instance, SourceKind.AGENT, link)
                                .show(
                                        pool,
                                        null,
                                        "jdbc:postgresql://" + home.name + ".internal/" + database,
                                        user,
                                        client);
                    case JMX -> source(instance, SourceKind.JMX, link).show(pool, null, null, null, client);
                    case METRICS -> source(instance, SourceKind.METRICS, link).show(pool, null, null, null, client);
                    case UNREADABLE_LIBRARY -> hide(source(instance, SourceKind.AGENT, link));
                    case PROMETHEUS, AGENT_AND_PROMETHEUS, PARTIAL_PROMETHEUS -> {
                        Source prometheus = source(name, SourceKind.PROMETHEUS, link);
                        if (view == View.PARTIAL_PROMETHEUS && replica == 0) {
                            hide(prometheus);
                        } else {
                            prometheus.show(name + "/" + pool + "@" + replica, name + "/" + pool, null, null, client);
                        }
                    }
                    default -> {}
                }
            }
            if (view != View.AGENT && view != View.AGENT_UNDER_AN_ALIAS) {
                loginsCounted = true;
                if (named != null && (!named.equals(home) || view == View.AGENT_AND_PROMETHEUS)) {
                    claims.add(new Claim(named, own, open, replicas));
                }
            }
            strays |= named != null
                    && !named.equals(home)
                    && (view == View.UNREADABLE_LIBRARY || view == View.PARTIAL_PROMETHEUS);
        }

        private Source source(String name, SourceKind kind, @Nullable String link) {
            Source source = world.source(name, kind, link);
            source.missesAPoll = random.nextInt(5) == 0;
            return source;
        }

        private void hide(Source source) {
            source.unseen.add(new Verdict.Gap(source.name(), "Not all of it is seen."));
            allSeen = false;
        }

        private void addPooler(
                String name, Server home, @Nullable String link, String user, String database, Client application) {
            int size = random.nextInt(2, 30);
            boolean bounded = random.nextInt(4) > 0;
            Client sessions =
                    home.connect(user, database, random.nextInt(1, size), bounded ? size : 2 * size, "pooler");
            source(name, SourceKind.AGENT, link)
                    .show("pool", null, "jdbc:postgresql://" + name + "-pooler:6432/" + database, user, application);
            boolean attached = random.nextInt(4) > 0;
            if (attached) {
                Source pooler = source(name + "-pooler", SourceKind.PGBOUNCER, link);
                pooler.show(database, null, home.url(database), user, sessions);
                pooler.bouncer = new Pooler(
                        name + "-pooler",
                        6432,
                        1_000,
                        application.sessions().size(),
                        List.of(),
                        List.of(new Pooler.Upstream(
                                home.url(database),
                                size,
                                0,
                                0,
                                "as set",
                                Map.of(user, size),
                                Map.of(database, size),
                                bounded ? null : "It has an auth_user.")));
            } else {
                strays |= !home.name.equals(link);
                world.servers.stream()
                        .filter(server -> server.name.equals(link))
                        .forEach(server -> claims.add(new Claim(
                                server, List.of(), application.sessions().size(), 1)));
            }
            allSeen &= attached && bounded;
        }

        /** A pool without a URL cannot be told from other clients that happen to hold just as many sessions. */
        boolean hasLookAlike() {
            return claims.stream().anyMatch(claim -> {
                var sums = new BitSet();
                sums.set(0);
                claim.named.clients.stream()
                        .skip(1)
                        .filter(client -> claim.own.stream()
                                .noneMatch(own -> own.sessions().equals(client.sessions())))
                        .forEach(client -> IntStream.of(sums.stream().toArray())
                                .forEach(sum -> sums.set(sum + client.sessions().size())));
                return IntStream.rangeClosed(1, claim.replicas)
                        .anyMatch(count -> sums.stream().anyMatch(sum -> FreeSessions.isNear(sum, count * claim.open)));
            });
        }

        /** Counts tell logins apart only where all of a server's clients share one. */
        boolean showsEveryLogin() {
            return !loginsCounted
                    || world.servers.stream()
                            .allMatch(server -> (server.perUser.isEmpty() && server.perDatabase.isEmpty())
                                    || server.clients.stream()
                                                    .skip(1)
                                                    .map(client -> client.user() + "/" + client.database())
                                                    .distinct()
                                                    .count()
                                            <= 1);
        }
    }

    @Property(tries = 3_000, seed = "11", edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void theVerdictIsNeverWrongAndIsGivenWhereAllIsSeen(@ForAll long seed) {
        var given = new Case(seed);
        Assume.that(!given.hasLookAlike());

        List<ServerBudget> budgets = Budget.of(given.world.seen());

        String story = given.story + " gave "
                + budgets.stream()
                        .map(budget -> budget.name() + ": " + budget.summary())
                        .toList();
        for (Server server : given.world.servers) {
            budgets.stream()
                    .filter(budget -> budget.name().equals(server.name) && (!given.strays || budget.isOver()))
                    .forEach(budget -> assertThat(budget.fits()).as(story).isIn(!server.isOver(), null));
        }
        Answer answer = Verdict.all(budgets.stream()
                        .filter(budget -> budget.isUsed() || !budget.caps().isEmpty())
                        .map(ServerBudget::verdict)
                        .toList())
                .answer();
        Answer truth = given.world.servers.stream()
                        .filter(server -> server.access == Access.FULL
                                || server.access == Access.NO_GRANT
                                || server.clients.stream().skip(1).anyMatch(client -> !client.isStranger()))
                        .anyMatch(Server::isOver)
                ? Answer.PROBLEM
                : Answer.FINE;
        boolean allSeen = given.allSeen && given.showsEveryLogin();
        assertThat(answer).as(story).isIn(allSeen ? List.of(truth) : List.of(truth, Answer.COULD_NOT_TELL));

        Statistics.collect(allSeen ? "all seen" : "partly seen", answer);
        Statistics.coverage(counts -> {
            counts.check("all seen", Answer.FINE).count(count -> count > 100);
            counts.check("all seen", Answer.PROBLEM).count(count -> count > 100);
            counts.check("partly seen", Answer.COULD_NOT_TELL).count(count -> count > 100);
        });
    }
}
