package dev.poolscope.profile;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.Certainty;
import dev.poolscope.server.ServerSession;
import dev.poolscope.util.SqlForm;
import dev.poolscope.util.Words;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns samples into uses. Equal stacks, statements and uses are worked out once and shared. For one thread. */
final class Classifier {
    private static final int MAX_STACKS = 512;
    private static final int MAX_STATEMENTS = 512;
    private static final int MAX_USES = 8_192;
    private static final int MAX_FRAMES = 40;
    private static final int MAX_SQL_CHARS = 4_000;

    private record Code(List<String> frames, Wait waitingOn) {}

    private final ApplicationCode code;
    private final Map<List<String>, Code> stacks = cache(MAX_STACKS);
    private final Map<String, Optional<String>> statements = cache(MAX_STATEMENTS);
    private final Map<Use, Use> shared = cache(MAX_USES);

    Classifier(ApplicationCode code) {
        this.code = code;
    }

    ApplicationCode code() {
        return code;
    }

    Map<Use, Weight> classify(List<BorrowSample> samples, ServerSide server) {
        var uses = new HashMap<Use, Weight>();
        for (BorrowSample sample : samples) {
            ServerSession session = server.sessionDuring(sample);
            String sql = normalize(sample.sql() != null || session == null ? sample.sql() : session.sql());
            Activity activity = activity(sample, session);
            boolean left = activity != Activity.SQL && code.hasLeft(sample.unusedSite(), sample.stack());
            Code at = stacks.computeIfAbsent(left ? sample.unusedSite() : sample.stack(), this::read);
            boolean likely = sample.holderCertainty() == Certainty.LIKELY;
            if (activity != Activity.SQL) {
                Wait wait = sample.abandoned() || left ? Wait.ABANDONED : at.waitingOn;
                add(uses, new Use(activity, wait, at.frames, likely, sql), sample, 1, true);
                continue;
            }
            double blocked = session != null ? (session.blockers().isEmpty() ? 0 : 1) : server.blockedShare(sql);
            Wait wait = Double.isNaN(blocked) ? Wait.DRIVER : Wait.DATABASE;
            double lock = Double.isNaN(blocked) ? 0 : blocked;
            add(uses, new Use(Activity.SQL, wait, at.frames, likely, sql), sample, 1 - lock, lock < 0.5);
            add(uses, new Use(Activity.LOCK, Wait.DATABASE_LOCK, at.frames, likely, sql), sample, lock, lock >= 0.5);
        }
        return uses;
    }

    /** The driver was asked at the sample's very moment, so the server only fills in what it does not tell. */
    private static Activity activity(BorrowSample sample, @Nullable ServerSession session) {
        if (sample.inDriver()) {
            return Activity.SQL;
        }
        return switch (sample.transaction()) {
            case OPEN -> Activity.IDLE_IN_TRANSACTION;
            case NONE -> Activity.APPLICATION;
            case UNKNOWN ->
                switch (session == null ? ServerSession.State.HIDDEN : session.state()) {
                    case ACTIVE -> Activity.SQL;
                    case IDLE_IN_TRANSACTION -> Activity.IDLE_IN_TRANSACTION;
                    case IDLE -> Activity.APPLICATION;
                    case ENDING, HIDDEN -> Activity.UNKNOWN;
                };
        };
    }

    private void add(Map<Use, Weight> uses, Use use, BorrowSample sample, double part, boolean counts) {
        if (part > 0 && sample.weightMs() > 0) {
            var weight = new Weight(sample.weightMs() * part, counts ? 1 : 0, sample.heldMs(), sample.executions());
            uses.merge(shared.computeIfAbsent(use, same -> same), weight, Weight::plus);
        }
    }

    /** Frames outside the user's packages are kept too, so that a change of packages also applies to the past. */
    private Code read(List<String> stack) {
        List<String> frames = stack.stream()
                .filter(frame -> ApplicationCode.DEFAULT.isApplication(frame) || code.isApplication(frame))
                .limit(MAX_FRAMES)
                .map(String::intern)
                .toList();
        List<String> calls =
                stack.stream().takeWhile(frame -> !code.isApplication(frame)).toList();
        return new Code(frames, stack.isEmpty() ? Wait.UNKNOWN : Wait.of(calls));
    }

    @Nullable
    String normalize(@Nullable String sql) {
        return sql == null
                ? null
                : statements
                        .computeIfAbsent(
                                sql,
                                _ -> Optional.ofNullable(SqlForm.NORMALIZED.apply(sql))
                                        .map(text -> Words.shortened(text, MAX_SQL_CHARS))
                                        .map(String::intern))
                        .orElse(null);
    }

    private static <K, V> Map<K, V> cache(int max) {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > max;
            }
        };
    }
}
