package dev.poolscope.findings;

import dev.poolscope.findings.Finding.BiggerPool;
import dev.poolscope.findings.Observation.Configured;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The running pool differs from its configuration file. */
final class DriftRule extends Rule {
    DriftRule() {
        super(FindingKind.SETTINGS, Scope.ANY_POOL);
    }

    @Override
    Optional<String> whyNot(PoolCase pool) {
        return pool.configured().isPresent() || pool.isEditable() || pool.info().isPooler()
                ? Optional.empty()
                : Optional.of(pool.observation().whyNotConfigured());
    }

    @Override
    Optional<Finding> check(PoolCase pool, List<Finding> earlier) {
        Configured file = pool.configured().orElse(null);
        if (file == null) {
            return Optional.empty();
        }
        PoolSettings live = pool.info().settings();
        // Defaults differ between HikariCP versions, so only the size and the settings that the file names are
        // compared.
        List<Setting> differing = live.differences(file.settings()).stream()
                .filter(setting -> live.has(setting)
                        && !file.unknown().contains(setting)
                        && (file.settings().has(setting) || setting == Setting.MAXIMUM_POOL_SIZE))
                .toList();
        if (differing.isEmpty()) {
            return Optional.empty();
        }
        String keys = differing.stream()
                .map(setting -> pool.info().keyOf(setting, setting.key()))
                .collect(Collectors.joining(", "));
        Draft draft = draft(pool, "The running pool differs from " + file.file() + " in " + keys + ".")
                .topic("drift");
        for (Setting setting : differing) {
            String values = "running " + live.text(setting) + ", file "
                    + file.settings().text(setting);
            if (setting.type() == Setting.Type.TEXT) {
                draft.fact(pool.info().keyOf(setting, setting.key()), "differs", values);
            } else {
                draft.fact(pool.info().keyOf(setting, setting.key()), values);
            }
        }
        return draft.advise(
                BiggerPool.DOES_NOT_HELP,
                "Either something overrides the file, or a live change will be lost at the next restart; make the two"
                        + " agree.");
    }
}
