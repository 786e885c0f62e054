package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Pods on different hosts have the same private address, and their servers see other addresses and ports. */
class TranslatedAddressesTest {
    private static final String POD = "172.17.0.2";
    private static final String NAT = "10.0.0.1";

    private static SessionMatcher.Pool pool(String name, SessionClaim... claims) {
        List<PooledConnection> connections = Arrays.stream(claims)
                .map(claim -> new PooledConnection(
                        new BorrowRef(new PoolId(name, "orders"), "1", 1),
                        true,
                        1,
                        1,
                        false,
                        false,
                        null,
                        List.of(),
                        claim))
                .toList();
        return new SessionMatcher.Pool(name, null, "app", "shop", claims.length, connections);
    }

    private static SessionClaim claim(long id, long birth, int port) {
        return new SessionClaim(new SessionKey(id, 0, birth), port, new SessionClaim.Client(POD, port, false), null);
    }

    private static ServerSession session(long id, int port) {
        return new ServerSession(
                new SessionKey(id, 0, 7),
                "app",
                "shop",
                "",
                NAT,
                port,
                ServerSession.State.ACTIVE,
                null,
                null,
                List.of(),
                1,
                1);
    }

    private static PoolerLinks.Link link(String host, int port, long session) {
        return new PoolerLinks.Link(
                host,
                port,
                "app",
                "shop",
                new PoolId("bouncer", "shop/app"),
                false,
                new SessionClaim(new SessionKey(session, 0, 0), 5));
    }

    private static List<Boolean> proven(List<Integer> ports, PoolerLinks.Link... clients) {
        var links = new PoolerLinks(List.of(clients), Set.of());
        return links
                .follow(pool("a", ports.stream().map(port -> claim(0, 0, port)).toArray(SessionClaim[]::new)), links)
                .stream()
                .map(connection ->
                        connection.relay().filter(SessionClaim.Relay::proven).isPresent())
                .toList();
    }

    @Test
    void twoPodsWithOneAddressAndPortEachGetTheirOwnSession() {
        var matcher = new SessionMatcher(new ServerState(
                "main", "id", "PostgreSQL 15", null, List.of(session(1, 40_000), session(2, 1_024)), null, null, null));

        assertThat(matcher.ties(List.of(pool("a", claim(1, 0, 40_000)), pool("b", claim(2, 0, 40_000))))
                        .values())
                .extracting(tie -> tie.session().key().id() + " " + tie.pool() + " " + tie.certainty())
                .containsExactlyInAnyOrder("1 a PROVEN", "2 b LIKELY");
        // A sidecar's sessions, or another server's, have the port but not the id.
        assertThat(matcher.ties(List.of(pool("c", claim(3, 0, 40_000))))).isEmpty();
    }

    @Test
    void aPoolersClientUnderItsOwnAddressIsProven() {
        assertThat(proven(List.of(1, 2), link(POD, 1, 11), link(POD, 2, 12), link(NAT, 2, 13)))
                .containsOnly(true);
        assertThat(proven(List.of(1), link(POD, 1, 11))).containsOnly(true);
    }

    @Test
    void aStrangerWithATranslatedPodsAddressAndPortIsNot() {
        assertThat(proven(List.of(1, 2, 3), link(NAT, 1, 11), link(NAT, 2, 12), link(NAT, 9, 13), link(POD, 3, 99)))
                .containsOnly(false);
        assertThat(proven(List.of(1), link(NAT, 1, 11), link(POD, 1, 99))).containsOnly(false);
    }

    @Test
    void twoClientsWithOneAddressAndPortAreNeithers() {
        assertThat(proven(List.of(1, 2, 3), link(POD, 1, 11), link(POD, 2, 12), link(POD, 3, 13), link(POD, 3, 99)))
                .containsExactly(true, true, false);
    }
}
