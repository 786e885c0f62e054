package dev.poolscope.cli;

import dev.poolscope.change.CanaryResult;
import dev.poolscope.change.Outcome;
import dev.poolscope.util.Verdict;

/** The exit statuses that scripts rely on. */
final class Exit {
    static final int FINE = 0;

    /** A finding, an exceeded budget or an unmet goal. */
    static final int UNMET = 1;

    static final int BAD_INPUT = 2;
    static final int TARGET_FAILED = 3;
    /** Nothing wrong was seen, but neither was something that the answer depends on. */
    static final int COULD_NOT_TELL = 4;

    private Exit() {}

    static int of(Verdict verdict) {
        return switch (verdict.answer()) {
            case FINE -> FINE;
            case PROBLEM -> UNMET;
            case COULD_NOT_TELL -> COULD_NOT_TELL;
        };
    }

    static int of(Outcome outcome) {
        CanaryResult canary = outcome.canary();
        if (canary != null && canary.stopsTheRollout()) {
            return canary.kind() == CanaryResult.Kind.WORSE ? UNMET : COULD_NOT_TELL;
        }
        return switch (outcome.status()) {
            case DONE -> FINE;
            case RUNNING, UNVERIFIED, SKIPPED -> UNMET;
            case FAILED -> TARGET_FAILED;
        };
    }
}
