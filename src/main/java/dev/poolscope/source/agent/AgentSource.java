package dev.poolscope.source.agent;

import dev.poolscope.pool.BorrowSample;
import dev.poolscope.pool.PoolId;
import dev.poolscope.pool.PoolReading;
import dev.poolscope.pool.SourceKind;
import dev.poolscope.source.Capability;
import dev.poolscope.source.PoolFeature;
import dev.poolscope.source.RemoteSource;
import dev.poolscope.source.SampleBuffer;
import dev.poolscope.source.TraceBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pools of a JVM that has, or can be given, the agent. */
final class AgentSource extends RemoteSource {
    private final AgentSession session;
    private final SampleReader samples;
    /** In the order of their rows. */
    private volatile Map<String, AgentPool> pools = Map.of();

    private boolean missedReply;

    AgentSource(String name, AgentSession session) {
        super(name, SourceKind.AGENT);
        this.session = session;
        samples = new SampleReader(name);
    }

    @Override
    public List<PoolReading> poll() {
        boolean afresh = missedReply;
        missedReply = true;
        Replies.Poll reply = session.poll(afresh);
        if (reply.described() != null) {
            describe(reply.described());
        }
        try {
            List<PoolReading> readings = read(reply.rows());
            for (BorrowSample sample : samples.read(reply.samples())) {
                AgentPool pool = pools.get(sample.ref().pool().name());
                if (pool != null) {
                    pool.samples().add(sample);
                }
            }
            missedReply = false;
            return readings;
        } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
            throw session.garbled();
        }
    }

    private List<PoolReading> read(List<Replies.Row> rows) {
        long time = System.currentTimeMillis();
        var readings = new ArrayList<PoolReading>(pools.size());
        for (AgentPool pool : pools.values()) {
            Replies.Row row = rows.get(readings.size());
            PoolReading reading = pool.reading(AgentReadings.sample(time, session.columns(), row.values()));
            Replies.Interval interval = row.interval();
            if (interval != null) {
                pool.traceBuffer().add(interval.trace().endingAt(time), pools.size());
            }
            readings.add(interval == null ? reading : reading.withHistograms(interval.histograms()));
        }
        return readings;
    }

    private void describe(Replies.Described latest) {
        var described = new LinkedHashMap<String, AgentPool>();
        for (Replies.Pool report : latest.pools()) {
            AgentPool known = pools.get(report.name());
            described.put(
                    report.name(),
                    known != null && known.isDescribedBy(report)
                            ? known
                            : new AgentPool(
                                    new PoolId(name(), report.name()),
                                    session,
                                    report,
                                    known == null ? new SampleBuffer() : known.samples(),
                                    known == null ? new TraceBuffer() : known.traceBuffer()));
        }
        pools = described;
        setGaps(latest.otherLibraries().stream()
                .map(library ->
                        "It has a pool of " + library + ", which Poolscope cannot read; that pool is not shown."));
    }

    @Override
    public <T extends PoolFeature> Capability<T> capability(String pool, Class<T> feature) {
        AgentPool found = pools.get(pool);
        return found == null
                ? new Capability.Missing<>(name() + " has no running pool named " + pool + ".")
                : found.capability(feature);
    }

    @Override
    public void close() {
        session.close();
    }
}
