package dev.poolscope.util;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.server.MySqlText;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements that no program would write. On texts this long, work that grew with the square would take minutes. */
class HostileSqlTest {
    private static final int LENGTH = 300_000;
    private static final String[] PARTS =
            "'|\"|`|\\|$|$$|$a$|q'|e'|u&|[|]|(|)|/*|*/|--|#|\n|\r| |,|1|.|:|?|a|in|values|escape|é|\uD83D|\0"
                    .split("\\|", -1);

    @ParameterizedTest
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        select    | (        | 'hunter2'
        select '  | hunter2  | '
        select '  | hunter2  | ~~
        select '  | ''       | hunter2
        select e' | \\\\     | hunter2
        select "  | a        | ~~
        select `  | ~a ~     | 'hunter2'
        select $  | a        | $hunter2
        do $aab$  | $aa      | hunter2
        do q'[    | ]        | hunter2
        select 1  | /*       | hunter2
        select 1  | /* */    | 'hunter2'
        select 1  | --       | hunter2
        select 1  | e+1      | ~ 'hunter2'~
        select    | ~ in (1,~| 'hunter2'
        insert    | values(1 | ,'hunter2'
        select '  | ://a:    | hunter2
        select '  | ?a.      | pwd=hunter2
        """)
    void aHugeStatementIsReadAndLosesItsLiterals(String start, String repeated, String end) {
        String sql = start + repeated.repeat(LENGTH / repeated.length()) + end;

        assertThat(SqlLexer.normalize(sql).orElse("").contains("hunter2")).isFalse();
        assertThat(Redaction.withoutLiterals("near \"hunter2\"", "select 'hunter2'; " + sql))
                .doesNotContain("hunter2");
        assertThat(SqlForm.mayHoldPassword(sql)).isEqualTo(sql.contains("pwd"));
        assertThat(rejoined(sql).equals(sql)).isTrue();
    }

    @Test
    void anyTextGivesItsNormalFormOrNothing() {
        var random = new Random(1);
        for (int attempt = 0; attempt < 10_000; attempt++) {
            String sql = random.ints(random.nextInt(10), 0, PARTS.length)
                    .mapToObj(part -> PARTS[part])
                    .collect(Collectors.joining());

            // A recording counts a statement as whole unless it is its own normal form.
            SqlLexer.normalize(sql)
                    .ifPresent(normal ->
                            assertThat(SqlLexer.normalize(normal)).as(sql).contains(normal));
            assertThat(rejoined(sql)).isEqualTo(sql);
        }
    }

    private static String rejoined(String sql) {
        return MySqlText.pieces(sql).stream().map(MySqlText.Piece::text).collect(Collectors.joining());
    }
}
