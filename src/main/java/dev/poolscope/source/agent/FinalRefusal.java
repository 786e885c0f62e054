package dev.poolscope.source.agent;

import dev.poolscope.util.Fault;
import dev.poolscope.util.TargetException;

/** A refusal that another attempt would not change. Each would leave warnings or a thread dump in the application's log. */
final class FinalRefusal extends TargetException {
    FinalRefusal(Fault fault) {
        super(fault);
    }
}
