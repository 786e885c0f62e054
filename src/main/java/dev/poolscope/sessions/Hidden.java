package dev.poolscope.sessions;

import dev.poolscope.server.ServerSession;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.Vendor;
import dev.poolscope.util.Words;
import java.util.ArrayList;
import java.util.List;

/** What a login cannot see of a server's sessions. */
public final class Hidden {
    private Hidden() {}

    /** A sentence for each gap, with the grant that closes it; none if every session is in full view. */
    public static List<String> in(ServerState server) {
        var gaps = new ArrayList<>(server.unseen());
        long hidden = server.sessions().stream()
                .filter(session -> session.state() == ServerSession.State.HIDDEN)
                .count();
        if (hidden > 0) {
            gaps.add("This login cannot see the host, state, SQL or lock waits of "
                    + Words.count(hidden, "session")
                    + (server.missingGrant() == null
                            ? ", which the server does not track."
                            : (server.vendor().has(Vendor.Trait.HIDES_WHOLE_USERS) ? "" : " of other users")
                                    + ". To see them: " + server.missingGrant() + "."));
        }
        return gaps;
    }
}
