package dev.poolscope.profile;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.util.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Connection time, summed over pools and a range. A part of a profile is a profile whose share is of the whole. */
public final class Profile {
    /** With fewer samples, the sentence says how few they are. */
    public static final int FEW_SAMPLES = 20;

    /** Stands in for the method of time that has no application frame. */
    public static final String NO_CODE = "(no application code)";

    /** The time that has one {@code key} in common. */
    public record Part<K>(K key, Profile time) {}

    private final Map<Use, Weight> uses;
    private final ApplicationCode code;
    private final Weight weight;
    private final double wholeMillis;

    private Profile(Map<Use, Weight> uses, ApplicationCode code, @Nullable Profile whole) {
        this.uses = uses;
        this.code = code;
        this.weight = uses.values().stream().reduce(Weight.ZERO, Weight::plus);
        this.wholeMillis = whole == null ? weight.millis() : whole.wholeMillis;
    }

    public static Profile of(Collection<Slice> slices, ApplicationCode code) {
        return of(slices::forEach, code);
    }

    /** {@code scan} hands over the slices. */
    public static Profile of(Consumer<Consumer<Slice>> scan, ApplicationCode code) {
        var uses = new HashMap<Use, Weight>();
        scan.accept(slice -> slice.uses().forEach((use, weight) -> uses.merge(use, weight, Weight::plus)));
        return new Profile(uses, code, null);
    }

    public Map<Use, Weight> uses() {
        return uses;
    }

    public Weight weight() {
        return weight;
    }

    public boolean isEmpty() {
        return uses.isEmpty();
    }

    /** Of all connection time, from 0 to 1. */
    public double share() {
        return wholeMillis == 0 ? 0 : weight.millis() / wholeMillis;
    }

    public double share(Activity activity) {
        return where(use -> use.activity() == activity).share();
    }

    public Profile where(Predicate<Use> wanted) {
        var kept = new HashMap<>(uses);
        kept.keySet().removeIf(wanted.negate());
        return new Profile(kept, code, this);
    }

    /** Largest first. Time without a key is left out. */
    public <K> List<Part<K>> by(Function<Use, @Nullable K> keyOf) {
        var groups = new HashMap<K, Map<Use, Weight>>();
        uses.forEach((use, time) -> {
            K key = keyOf.apply(use);
            if (key != null) {
                groups.computeIfAbsent(key, _ -> new HashMap<>()).put(use, time);
            }
        });
        return groups.entrySet().stream()
                .map(group -> new Part<>(group.getKey(), new Profile(group.getValue(), code, this)))
                .sorted(Comparator.comparingDouble((Part<K> part) -> -part.time.weight.millis())
                        .thenComparing(part -> part.key.toString()))
                .toList();
    }

    /** By the method of the first application frame. */
    public List<Part<String>> byCode() {
        return by(use -> use.method(code));
    }

    /** As {@link #byCode}, with the time that has no application frame under {@link #NO_CODE}. */
    public List<Part<String>> allByCode() {
        return by(use -> Objects.requireNonNullElse(use.method(code), NO_CODE));
    }

    /** The time in the database, by statement. */
    public List<Part<String>> bySql() {
        return by(Use::runningSql);
    }

    public List<Part<Wait>> byWait() {
        return by(Use::waitingOn);
    }

    /** One level of the call tree: the methods that {@code callers}, outermost first, lead to. */
    public List<Part<String>> callees(List<String> callers) {
        int depth = callers.size();
        return by(use -> {
            List<String> path = use.path(code);
            return path.size() > depth && path.subList(0, depth).equals(callers) ? path.get(depth) : null;
        });
    }

    /** The first application frame with the most time, with its line. */
    public Optional<String> topFrame() {
        return this.<String>by(use -> code.firstFrame(use.frames()).orElse(null)).stream()
                .findFirst()
                .map(Part::key);
    }

    /** Whether most of it is blamed on holders that were only candidates. */
    public boolean isLikely() {
        return 2 * where(Use::likely).weight.millis() > weight.millis();
    }

    /** As in "waiting on HTTP inside a transaction", with "mostly" or "partly" where there is more to it. */
    public String doing() {
        List<Part<String>> ways = by(Use::doing);
        if (ways.isEmpty()) {
            return "";
        }
        double part = ways.getFirst().time.weight.millis() / weight.millis();
        return (part >= 0.9 ? "" : part > 0.5 ? "mostly " : "partly ") + ways.getFirst().key;
    }

    /** As in "68% of connection time is in PaymentGateway.charge, waiting on HTTP inside a transaction." */
    public String sentence() {
        if (isEmpty()) {
            return "No borrowed connection was sampled.";
        }
        Part<String> top = allByCode().getFirst();
        String place = top.key.equals(NO_CODE)
                ? "outside known application code"
                : (top.time.isLikely() ? "likely in " : "in ") + ApplicationCode.shortMethod(top.key);
        String few = weight.samples() < FEW_SAMPLES
                ? " (only " + weight.samples() + (weight.samples() == 1 ? " sample)" : " samples)")
                : "";
        return Words.percent(top.time.share()) + " of connection time is " + place + ", " + top.time.doing() + few
                + ".";
    }

    /** As in "likely Orders.place". */
    public static String nameOf(Part<String> method) {
        return method.key.equals(NO_CODE)
                ? NO_CODE
                : (method.time.isLikely() ? "likely " : "") + ApplicationCode.shortMethod(method.key);
    }
}
