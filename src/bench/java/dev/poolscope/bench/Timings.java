package dev.poolscope.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of times, each taken at the usual size and at ten times that, and printed as a Markdown table. */
final class Timings {
    static final List<Integer> SCALES = List.of(1, 10);

    final int rounds;
    private final List<String> wanted;
    private final List<String> besides;
    private final List<String> failed = new ArrayList<>();
    private final Map<String, Map<Integer, List<double[]>>> rows = new LinkedHashMap<>();

    /**
     * @param arguments the number of rounds (3), and parts of the names of the rows to run (all)
     * @param besides the headings of the figures that follow a row's time
     */
    Timings(String[] arguments, String... besides) {
        Map<Boolean, List<String>> numbers =
                Stream.of(arguments).collect(Collectors.partitioningBy(word -> word.matches("\\d+")));
        rounds = numbers.get(true).stream()
                .mapToInt(Integer::parseInt)
                .findFirst()
                .orElse(3);
        wanted = numbers.get(false);
        this.besides = List.of(besides);
    }

    boolean wants(String... names) {
        return wanted.isEmpty()
                || Stream.of(names).anyMatch(name -> wanted.stream().anyMatch(name::contains));
    }

    interface Task {
        void run() throws Throwable;
    }

    /** A failure costs only its own rows, and fails the run once the table is printed. */
    void attempt(String name, int scale, Task task) {
        try {
            task.run();
        } catch (Throwable failure) {
            failed.add(name + " at scale " + scale);
            failure.printStackTrace();
        }
    }

    void add(String row, int scale, double... millis) {
        rows.computeIfAbsent(row, _ -> new LinkedHashMap<>())
                .computeIfAbsent(scale, _ -> new ArrayList<>())
                .add(millis);
        System.err.println(row + " at scale " + scale + ": "
                + Arrays.stream(millis).mapToObj(Math::round).toList());
    }

    void print() {
        if (rows.isEmpty() && failed.isEmpty()) {
            throw new IllegalArgumentException("No row has any of " + wanted + " in its name");
        }
        System.out.println("| ms | Usual | Ten times | Ratio | " + String.join(" | ", besides) + " |");
        System.out.println("|---".repeat(4 + besides.size()) + "|");
        rows.forEach((row, byScale) -> {
            List<Spread> times = column(byScale, 0);
            String sizes = times.size() == 1
                    ? times.getFirst() + " | |"
                    : String.format(
                            Locale.ROOT,
                            "%s | %s | %.1f",
                            times.getFirst(),
                            times.getLast(),
                            times.getLast().median() / times.getFirst().median());
            String others = IntStream.rangeClosed(1, besides.size())
                    .mapToObj(figure -> column(byScale, figure).stream()
                            .map(spread -> String.format(Locale.ROOT, "%,.0f", spread.median()))
                            .collect(Collectors.joining(" → ")))
                    .collect(Collectors.joining(" | "));
            System.out.println("| " + row + " | " + sizes + " | " + others + " |");
        });
        if (!failed.isEmpty()) {
            throw new IllegalStateException("Failed: " + failed);
        }
    }

    private static List<Spread> column(Map<Integer, List<double[]>> byScale, int figure) {
        return byScale.values().stream()
                .map(taken ->
                        new Spread(taken.stream().map(round -> round[figure]).toList()))
                .toList();
    }
}
