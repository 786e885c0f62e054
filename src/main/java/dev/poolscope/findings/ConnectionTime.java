package dev.poolscope.findings;

import dev.poolscope.pool.ApplicationCode;
import dev.poolscope.pool.ConnectionView;
import dev.poolscope.profile.Activity;
import dev.poolscope.profile.Profile;
import dev.poolscope.profile.Use;
import dev.poolscope.profile.Wait;
import dev.poolscope.profile.Weight;
import dev.poolscope.util.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a pool's borrowed connections were doing in the last few seconds. */
record ConnectionTime(Profile all, ApplicationCode code) {
    static final Profile NONE = Profile.of(List.of(), ApplicationCode.DEFAULT);

    /** A smaller share of the time does not explain a queue. */
    private static final double LARGE_SHARE = 0.3;

    private static final int MIN_SAMPLES = 5;
    private static final int MIN_REPEATS = 10;

    /** Some of the time that one method accounts for. */
    record Method(String qualified, Profile time) {
        String name() {
            return ApplicationCode.shortMethod(qualified);
        }

        /** What it mostly does. */
        Use typical() {
            return Collections.max(
                            time.uses().entrySet(),
                            Comparator.comparingDouble(use -> use.getValue().millis()))
                    .getKey();
        }

        /** As in "68% of connection time is in Orders.place". */
        String share() {
            return Words.percent(time.share()) + " of connection time is " + (time.isLikely() ? "likely in " : "in ")
                    + name();
        }
    }

    static boolean isLarge(Profile part) {
        return part.share() >= LARGE_SHARE && part.weight().samples() >= MIN_SAMPLES;
    }

    static boolean isRemote(Use use) {
        return use.waitingOn() == Wait.HTTP || use.waitingOn() == Wait.NETWORK;
    }

    /** The method with the most time among the uses that pass. */
    Optional<Method> topMethod(Predicate<Use> condition) {
        return all.where(condition).byCode().stream().findFirst().map(part -> new Method(part.key(), part.time()));
    }

    /** The statement that runs for a large share of the time. */
    Optional<String> topStatement() {
        return all.bySql().stream()
                .findFirst()
                .filter(top -> isLarge(top.time()))
                .map(Profile.Part::key);
    }

    /** Whether it runs one statement again and again within a borrow, or is the work in between. */
    boolean isRepeated(Use use) {
        return all.uses().getOrDefault(use, Weight.ZERO).maxExecutions() >= MIN_REPEATS
                && (use.activity() == Activity.SQL || use.waitingOn() == Wait.CPU);
    }

    /** The time of the method in which that connection's holder is now. */
    Profile ofHolder(ConnectionView view) {
        String method = methodOf(view).orElse("");
        return all.where(use -> method.equals(use.method(code)));
    }

    /** Those of the connections whose holder is in that method now. */
    List<ConnectionView> heldIn(Method method, List<ConnectionView> views) {
        return views.stream()
                .filter(view -> methodOf(view).filter(method.qualified::equals).isPresent())
                .toList();
    }

    private Optional<String> methodOf(ConnectionView view) {
        return Optional.ofNullable(view.connection().holder())
                .flatMap(holder -> code.firstFrame(holder.stack()))
                .map(ApplicationCode::method);
    }

    /** Whether it is known to leave the database too little time to be the cause of anything. */
    boolean isMostlyOutsideDatabase() {
        return all.weight().samples() >= MIN_SAMPLES
                && !isLarge(all.where(use -> use.activity().isInDatabase() || use.activity() == Activity.UNKNOWN));
    }

    /** A line for each of the first few methods; empty if none is known. */
    String describe() {
        List<String> lines = all.byCode().stream()
                .limit(4)
                .map(part -> Words.percent(part.time().share()) + " in " + ApplicationCode.shortMethod(part.key())
                        + ", " + part.time().doing())
                .toList();
        return lines.isEmpty()
                ? ""
                : String.join("\n", lines) + "\nfrom "
                        + Words.count(all.weight().samples(), "sample");
    }
}
