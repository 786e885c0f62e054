package dev.poolscope.ui.findings;

import dev.poolscope.analysis.findings.Diagnosis;
import dev.poolscope.app.FindingsService;
import dev.poolscope.model.Finding;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/** Decides which findings are worth an interruption: new serious ones, several as one, and none again soon. */
final class Alerts implements FindingsService.Listener {
    private static final long LEAST_GAP = Duration.ofSeconds(30).toNanos();
    private static final long QUIET_PER_FINDING = Duration.ofMinutes(10).toNanos();

    private final BiConsumer<String, String> notice;
    private final LongSupplier clock;
    /** When each was last seen standing, after it had been told. */
    private final Map<String, Long> told = new HashMap<>();

    private long quietUntil;

    Alerts(BiConsumer<String, String> notice, LongSupplier nanoClock) {
        this.notice = notice;
        this.clock = nanoClock;
        this.quietUntil = nanoClock.getAsLong();
    }

    @Override
    public void diagnosed(Diagnosis diagnosis) {
        if (diagnosis.findings().isEmpty() && told.isEmpty()) {
            return;
        }
        long now = clock.getAsLong();
        List<Finding> serious = diagnosis.findings().stream()
                .filter(finding -> finding.severity() == Finding.Severity.SERIOUS)
                .toList();
        serious.forEach(finding -> told.replace(finding.id(), now));
        told.values().removeIf(seen -> now - seen > QUIET_PER_FINDING);
        List<Finding> news = serious.stream()
                .filter(finding -> !told.containsKey(finding.id()))
                .toList();
        if (news.isEmpty() || now - quietUntil < 0) {
            return;
        }
        news.forEach(finding -> told.put(finding.id(), now));
        quietUntil = now + LEAST_GAP;
        Finding first = news.getFirst();
        String more = news.size() > 1 ? ", and " + (news.size() - 1) + " more" : "";
        notice.accept(first.kind().label() + " in " + first.subject() + more, first.summary());
    }
}
