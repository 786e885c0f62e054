package dev.poolscope.findings;

import dev.poolscope.pool.PoolId;
import dev.poolscope.util.Keys;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A finding's fields, as commands print them and notices carry them. */
public final class FindingJson {
    private FindingJson() {}

    public static Map<String, @Nullable Object> of(Finding finding) {
        Map<String, @Nullable Object> fields = outline(finding);
        fields.put(
                "symptoms",
                finding.symptoms().stream().map(FindingJson::outline).toList());
        fields.put("biggerPool", Keys.of(finding.biggerPool()));
        fields.put("advice", finding.biggerPool().sentence() + " " + finding.advice());
        return fields;
    }

    private static Map<String, @Nullable Object> outline(Finding finding) {
        PoolId pool = finding.pool();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("kind", finding.kind().key());
        fields.put("pool", pool == null ? null : pool.name());
        fields.put("source", pool == null ? null : pool.source());
        fields.put(
                "service",
                pool == null
                        ? null
                        : finding.replicas().stream()
                                .map(Finding.Replica::service)
                                .findFirst()
                                .orElse(pool.source()));
        fields.put(
                "instance",
                finding.replicas().isEmpty()
                        ? null
                        : finding.replicas().getFirst().instance());
        fields.put(
                "instances",
                finding.replicas().stream().map(Finding.Replica::instance).toList());
        fields.put("server", finding.server());
        fields.put("severity", finding.severity().label().toLowerCase(Locale.ROOT));
        fields.put("since", Instant.ofEpochMilli(finding.since()).toString());
        fields.put("summary", finding.summary());
        fields.put("method", finding.method());
        fields.put("evidence", finding.evidence());
        return fields;
    }
}
