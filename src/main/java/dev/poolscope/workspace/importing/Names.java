package dev.poolscope.workspace.importing;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Hands out names that are not taken yet. */
final class Names {
    private final Set<String> taken;
    private final Map<String, Integer> lastSuffix = new HashMap<>();

    Names(Collection<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    String claim(String wanted) {
        String name = wanted;
        while (!taken.add(name)) {
            name = suffixed(wanted, lastSuffix.merge(wanted, 1, Integer::sum) + 1);
        }
        return name;
    }

    static String suffixed(String name, int suffix) {
        return name + "-" + suffix;
    }
}
