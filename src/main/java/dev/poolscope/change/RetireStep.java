package dev.poolscope.change;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.ConnectionView;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Has connections closed once their holders are done with them. */
record RetireStep(Borrows borrows) implements BorrowStep {
    static final Wording WORDING = new Wording("Retire", "Retire", "Retired");

    @Override
    public Wording wording() {
        return WORDING;
    }

    @Override
    public Pending begin() {
        List<BorrowRef> retired = borrows.found.stream()
                .map(ConnectionView::ref)
                .filter(borrows.closing::retire)
                .toList();
        Set<String> inPool = borrows.idsInPool();
        var results = new HashMap<BorrowRef, Outcome>();
        for (BorrowRef ref : retired) {
            String result = inPool.contains(ref.connection()) ? "Marked: it closes when it is returned." : "Closed.";
            results.put(ref, Borrows.part(ref, JournalEntry.Status.DONE, result));
        }
        return () -> borrows.outcome(action(), WORDING.achieved(), results);
    }
}
