package dev.poolscope.recording.store;

import dev.poolscope.change.JournalEntry;
import dev.poolscope.findings.Finding;
import dev.poolscope.pool.Certainty;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolStatus;
import dev.poolscope.recording.event.BudgetEntry;
import dev.poolscope.recording.event.Capture;
import dev.poolscope.recording.event.FindingSpan;
import dev.poolscope.recording.event.Participant;
import dev.poolscope.util.Keys;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The checksums of all but samples, taken over the values as Poolscope uses them. SQLite notices damage to its
 * structure at best, and none to values.
 */
final class Checksums {
    private Checksums() {}

    static long of(long id, PoolId pool) {
        return crc(id, pool.source(), pool.name());
    }

    static long ofReplica(long pool, long service) {
        return crc(pool, service);
    }

    static long of(long time, byte[] pools) {
        var crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(time).array());
        crc.update(pools);
        return crc.getValue();
    }

    static long of(JournalEntry change) {
        long pools = change.pools().stream()
                .distinct()
                .mapToLong(pool -> of(0, pool))
                .sum();
        return crc(
                change.id(),
                change.time(),
                change.user(),
                pools,
                change.action(),
                change.status().name(),
                change.result());
    }

    static long of(FindingSpan span) {
        return of(span.finding(), span.until());
    }

    /** What format 3 added counts only where there is some, so that the checksums of format 2 still hold. */
    private static long of(Finding finding, @Nullable Long until) {
        long base = crc(
                finding.kind().key(),
                finding.pool() == null ? null : of(0, finding.pool()),
                finding.server(),
                finding.topic(),
                finding.severity().name(),
                finding.since(),
                until,
                finding.summary(),
                finding.evidence().stream()
                        .map(fact -> crc(fact.label(), fact.text(), fact.sql()))
                        .toList(),
                finding.biggerPool().name(),
                finding.advice());
        return finding.method() == null && finding.symptoms().isEmpty()
                ? base
                : crc(
                        base,
                        finding.method(),
                        finding.symptoms().stream().map(one -> of(one, null)).toList());
    }

    /** {@code lines} is the checksum of its participants, which are read only on demand. */
    static long of(Capture capture, long lines) {
        return crc(of(0, capture.pool()), capture.time(), capture.note(), lines);
    }

    static long of(List<Participant> participants) {
        return crc(participants.stream().map(Checksums::of).toArray());
    }

    /** As for a finding; and format 2 spelled a session's state with spaces. */
    private static long of(Participant one) {
        List<Object> cells = one.cells(Keys.of(one.sessionState()).replace('-', ' '));
        boolean plain = one.sessionCertainty() == Certainty.NONE && one.holderCertainty() == Certainty.NONE;
        return crc(cells.subList(0, cells.size() - (plain ? 2 : 0)).toArray());
    }

    static long of(PoolStatus status) {
        return crc(of(0, status.pool()), status.service(), status.instance(), status.server(), Keys.of(status.state()));
    }

    static long of(BudgetEntry budget) {
        return crc(budget.time(), budget.server(), budget.usable(), budget.ceiling(), budget.fits(), budget.summary());
    }

    static long crc(@Nullable Object... values) {
        var crc = new CRC32C();
        for (Object value : values) {
            // SQLite drops the sign of a zero.
            Object stored = value instanceof Double number ? (Object) Double.doubleToLongBits(number + 0.0) : value;
            crc.update((stored + "\0").getBytes(StandardCharsets.UTF_8));
        }
        return crc.getValue();
    }
}
