package dev.poolscope.source.agent;

import dev.poolscope.pool.BorrowRef;
import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolInfo;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.PooledConnection;
import dev.poolscope.pool.Sample;
import dev.poolscope.pool.TracePart;
import dev.poolscope.pool.Waiter;
import dev.poolscope.source.BorrowSampling;
import dev.poolscope.source.BorrowTracing;
import dev.poolscope.source.Capability;
import dev.poolscope.source.ConnectionClosing;
import dev.poolscope.source.ConnectionListing;
import dev.poolscope.source.PoolCommands;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.Resizing;
import dev.poolscope.source.SampleBuffer;
import dev.poolscope.source.TraceBuffer;
import dev.poolscope.source.Transcribing;
import dev.poolscope.source.jmx.HikariFacts;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the agent can do with one pool. */
final class AgentPool
        implements Transcribing,
                Resizing,
                ConnectionListing,
                ConnectionClosing,
                PoolCommands,
                BorrowSampling,
                BorrowTracing {

    private static final Map<Class<? extends PoolFeature>, Replies.Action> ACTIONS = Map.of(
            Resizing.class, Replies.Action.RESIZE,
            ConnectionClosing.class, Replies.Action.FORCE_CLOSE,
            PoolCommands.class, Replies.Action.SOFT_EVICT,
            Transcribing.class, Replies.Action.CAPTURE);

    private final PoolId id;
    private final AgentSession session;
    private final Replies.Pool report;
    private final PoolInfo info;
    private final @Nullable Fault fault;
    private final SampleBuffer samples;
    private final TraceBuffer trace;

    AgentPool(PoolId id, AgentSession session, Replies.Pool report, SampleBuffer samples, TraceBuffer trace) {
        this.trace = trace;
        this.id = id;
        this.samples = samples;
        this.session = session;
        this.report = report;
        info = AgentReadings.info(id, report);
        fault = report.failure() == null ? null : AgentReadings.fault(report.failure(), report.url());
    }

    SampleBuffer samples() {
        return samples;
    }

    TraceBuffer traceBuffer() {
        return trace;
    }

    @Override
    public List<TracePart> trace() {
        return trace.trace();
    }

    boolean isDescribedBy(Replies.Pool latest) {
        return report.equals(latest);
    }

    PoolReading reading(Sample sample) {
        return new PoolReading(info, PoolReading.Phase.RUNNING, sample, fault);
    }

    <T extends PoolFeature> Capability<T> capability(Class<T> feature) {
        Replies.Action action = ACTIONS.get(feature);
        String reason = action == null ? null : report.missing().get(action);
        if (reason != null) {
            return new Capability.Missing<>(reason);
        }
        boolean needsHooks = feature == Transcribing.class
                || feature == ConnectionListing.class
                || feature == ConnectionClosing.class
                || feature == BorrowSampling.class
                || feature == BorrowTracing.class;
        return needsHooks && report.limitation() != null
                ? new Capability.Missing<>(report.limitation())
                : Capability.of(feature, this, "The agent cannot do that with " + id.name() + ".");
    }

    @Override
    public Size size() {
        return session.call(Size.class, "size", Map.of("pool", id.name()));
    }

    @Override
    public void resize(int maximum, int minimumIdle) {
        session.send("resize", Map.of("pool", id.name(), "maximum", maximum, "minimumIdle", minimumIdle));
    }

    @Override
    public List<String> sideEffects(int maximum, int minimumIdle) {
        return report.shrinksGently() || size().total() <= maximum ? List.of() : List.of(HikariFacts.SHRINK_REPLACES);
    }

    @Override
    public List<PooledConnection> connections(boolean withStacks) {
        return Stream.of(session.call(
                        Replies.Held[].class, "connections", Map.of("pool", id.name(), "stacks", withStacks)))
                .map(held -> held.of(id))
                .toList();
    }

    @Override
    public List<Waiter> waiters(boolean withStacks) {
        return List.of(session.call(Waiter[].class, "waiters", Map.of("pool", id.name(), "stacks", withStacks)));
    }

    @Override
    public boolean isSuspended() {
        return report.suspended();
    }

    @Override
    public List<BorrowSample> drainSamples() {
        return samples.drainSamples();
    }

    @Override
    public long startCapture(Duration duration) {
        return session.call(Long.class, "startCapture", Map.of("pool", id.name(), "durationMs", duration.toMillis()));
    }

    @Override
    public Page readCapture(long capture) {
        return session.call(Page.class, "drainCapture", Map.of("pool", id.name(), "capture", capture));
    }

    @Override
    public void stopCapture(long capture) {
        session.send("stopCapture", Map.of("pool", id.name(), "capture", capture));
    }

    @Override
    public boolean retire(BorrowRef borrow) {
        return session.call(Boolean.class, "retire", fieldsOf(borrow));
    }

    @Override
    public void evict(BorrowRef borrow) {
        session.send("evict", fieldsOf(borrow));
    }

    private Map<String, Object> fieldsOf(BorrowRef borrow) {
        return Map.of("pool", id.name(), "connection", borrow.connection(), "borrow", borrow.borrow());
    }

    @Override
    public List<Command> commands() {
        return List.of(HikariFacts.SOFT_EVICT);
    }

    @Override
    public Effect run(String command) {
        if (!command.equals(HikariFacts.SOFT_EVICT.id())) {
            throw new BadInputException(id.name() + " has no command " + command + ".");
        }
        return softEvict();
    }

    private Effect softEvict() {
        if (report.limitation() != null) {
            session.send("softEvict", Map.of("pool", id.name()));
            return new Effect(
                    false, report.library() + " accepted the request; its connections cannot be listed to check.");
        }
        Set<String> before =
                connections(false).stream().map(each -> each.ref().connection()).collect(Collectors.toSet());
        session.send("softEvict", Map.of("pool", id.name()));
        List<PooledConnection> left = connections(false).stream()
                .filter(each -> before.contains(each.ref().connection()))
                .toList();
        return new Effect(
                left.stream().allMatch(PooledConnection::retiring),
                (before.size() - left.size()) + " closed; " + left.size() + " will close when returned.");
    }
}
