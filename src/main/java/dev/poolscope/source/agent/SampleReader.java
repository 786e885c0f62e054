package dev.poolscope.source.agent;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.BorrowSample.Transaction;
import dev.poolscope.pool.PoolId;
import java.util.ArrayList;
import java.util.List;

/** Reads the agent's samples, and keeps the texts and stacks that it sends only once. */
final class SampleReader {
    private final String source;
    private final List<String> texts = new ArrayList<>();
    private final List<List<String>> stacks = new ArrayList<>();

    SampleReader(String source) {
        this.source = source;
    }

    /** Throws {@link IndexOutOfBoundsException} for a number that the agent has not sent. */
    List<BorrowSample> read(Replies.Samples reply) {
        long clockOffset = System.currentTimeMillis() - reply.clockMs();
        if (reply.renumbered()) {
            texts.clear();
            stacks.clear();
        }
        texts.addAll(reply.texts());
        reply.stacks()
                .forEach(frames -> stacks.add(frames.stream().map(texts::get).toList()));
        return reply.samples().stream().map(sent -> sample(sent, clockOffset)).toList();
    }

    private BorrowSample sample(Replies.Sampled sent, long clockOffset) {
        Boolean inTransaction = sent.inTransaction();
        Integer sql = sent.sql();
        Integer site = sent.unusedSite();
        return new BorrowSample(
                new BorrowRef(new PoolId(source, sent.pool()), sent.connection(), sent.borrow()),
                sent.clockMs() + clockOffset,
                sent.weightMicros() / 1e3,
                sent.heldMicros() / 1e3,
                Replies.certainty(sent.thread() != null, sent.likely()),
                stacks.get(sent.stack()),
                site == null ? List.of() : stacks.get(site),
                sent.abandoned(),
                sent.inDriver(),
                inTransaction == null ? Transaction.UNKNOWN : inTransaction ? Transaction.OPEN : Transaction.NONE,
                sql == null ? null : texts.get(sql),
                sent.executions());
    }
}
