package dev.poolscope.load.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.LoadRules;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
        SELECT 1;~\\shell rm x                  @ 2 @ \\shell is refused
        ~~\\setshell a echo 1                   @ 3 @ \\setshell is refused
        \\startpipeline                         @ 1 @ \\startpipeline is refused
        SELECT 1;~\\if true~SELECT 2;           @ 2 @ \\if has no \\endif
        \\nested~SELECT 1;~\\endif              @ 3 @ \\endif has no matching \\if
        SELECT 1;~SELECT 'open;~SELECT 2;       @ 2 @ never closed
        SELECT (1;~SELECT 2;                    @ 1 @ parenthesis
        /* a~b */~\\set x 1 +                   @ 3 @ ends too early
        \\set x 1~\\gset                        @ 2 @ must follow a query
        \\sleep 1.5 s                           @ 1 @ whole number
        SELECT '$1', v$2;~SELECT 1 + $3;        @ 2 @ $3 has no value
        -- nothing                              @ 1 @ no commands
        """)
    void aMistakeIsReportedWithItsLine(String text, int line, String problem) {
        assertThatThrownBy(() -> Script.parse("a.sql", text.replace('~', '\n')))
                .hasMessageStartingWith("a.sql, line " + line + ": ")
                .hasMessageContaining(problem);
    }

    @Test
    void readsAFileAsWindowsSavesIt() {
        Script script = Script.parse(
                "a.sql", "\uFEFF\\set a 1 + \\\r\n 2\r\n\r\nSELECT ';'\r\n  , 2;\r\n\\sleep 5ms\r\nSELECT 3");
        assertThat(script.steps()).extracting(Step::line).containsExactly(1, 4, 6, 7);
    }

    @Test
    void aProceduralBlockIsNoTransaction() {
        assertThat(Script.parse("a.sql", "BEGIN work_off(1)\\; END\\;;").steps())
                .singleElement()
                .isInstanceOfSatisfying(
                        Step.Query.class,
                        query -> assertThat(query.sql().text()).isEqualTo("BEGIN work_off(1); END;"));
    }

    @Test
    void variablesBecomeParametersOnlyWhereThatMeansTheSame() {
        var variables = new Variables(0, 1, Map.of("n", "2", "t", "orders"));
        var template =
                new SqlTemplate("SELECT a::int, ':n' FROM :t, p_:n WHERE b = :n AND c ? 'k' ORDER BY :n LIMIT :n");
        assertThat(template.render(variables, LoadRules.of(Vendor.POSTGRESQL)))
                .isEqualTo("SELECT a::int, '2' FROM orders, p_2 WHERE b = ? AND c ?? 'k' ORDER BY 2 LIMIT ?");
    }

    @Test
    void deepNestingIsRefusedRatherThanOverflowing() {
        for (String text :
                List.of("\\if true\n".repeat(5_000), "\\set a " + "(".repeat(900), "\\set a 1" + "+1".repeat(50_000))) {
            assertThatThrownBy(() -> Script.parse("a.sql", text)).hasMessageContaining("more than");
        }
    }

    @Property(tries = 500, seed = "1")
    void anyTextParsesOrNamesALine(@ForAll("fragments") List<String> fragments) {
        String text = String.join("", fragments);
        try {
            assertThat(Script.parse("a.sql", text).steps()).isNotEmpty();
        } catch (ScriptException refused) {
            assertThat(refused.line()).isBetween(1, (int) text.lines().count() + 1);
        }
    }

    @Provide
    Arbitrary<List<String>> fragments() {
        return Arbitraries.of(
                        "\\set a ",
                        "\\if ",
                        "\\endif",
                        "\\else",
                        "\\nested",
                        "\\endnested",
                        "\\gset",
                        "\\;",
                        "\\",
                        "\n",
                        "\n",
                        ";",
                        "SELECT ",
                        "BEGIN",
                        "1",
                        ":a",
                        "'",
                        "e'",
                        "$$",
                        "(",
                        ")",
                        "/*",
                        "*/",
                        "--",
                        "+",
                        " ",
                        "case ")
                .list()
                .ofMaxSize(14);
    }

    @Property(tries = 50, seed = "1")
    void permuteVisitsEveryPositionOnce(@ForAll @IntRange(min = 1, max = 300) int size, @ForAll long seed) {
        assertThat(LongStream.range(0, size)
                        .map(i -> Permutation.of(i, size, seed))
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(0, size).toArray());
    }
}
