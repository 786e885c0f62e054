package dev.poolscope.source.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.testing.Damage;
import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reports that this machine cannot be made to give. A semicolon parts their lines. */
class SurveyTest {
    private static final List<String> HEALTHY = List.of(
            "stat 7 (a) (b) S 1 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 30 0 4711 0",
            "status Uid:\t1000\t1000\t1000\t1000",
            "status Gid:\t50\t50\t50\t50",
            "self Uid:\t1000\t1000\t1000\t1000",
            "self Gid:\t50\t50\t50\t50",
            "maps /opt/java/lib/server/libjvm.so",
            "java /opt/java/bin/java");

    private static Survey with(String lines) {
        return new Survey(
                ChannelTest.found(7, 4711),
                Stream.concat(Stream.of(lines.split("; ")), HEALTHY.stream()).toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "self Uid: 0 0 0 0 | ?sudo=tomcat",
                "self Gid: 0 0 0 0 | only its own user and group",
                "missing mkfifo; missing tr | there is no mkfifo, tr; add coreutils or busybox",
                "hidden maps | setcap",
                "maps 7f00-7f01 r-xp 0 08:01 12 /opt/java/lib/default/libj9vm29.so | runs on OpenJ9",
                "meminfo MemAvailable: 20480 kB | has 20 MB of memory free",
                "limit 1000; usage 9000000 | has 0 MB of memory free"
            })
    void aRefusalNamesItsCauseAndTheWayRound(String lines, String expected) {
        assertThatThrownBy(with(lines)::check).hasMessageContainingAll("Process 7", expected, "jmx://host:port");
    }

    @ParameterizedTest
    @CsvSource({
        "limit 1000; usage 900; cache inactive_file 50, 150",
        "limit max; usage 900; limit 2000; usage 1800; limit 5000; usage 1900, 200",
        "limit 9223372036854771712; usage 5; cache total_inactive_file 9000; meminfo MemAvailable: 2 kB, 2048"
    })
    void theTightestLimitCounts(String lines, long free) {
        assertThat(with(lines).freeBytes()).isEqualTo(free);
    }

    @ParameterizedTest
    @CsvSource({
        "release JAVA_VERSION=\"1.8.0_472\", true",
        "release JAVA_VERSION=\"11.0.29\", true",
        "release JAVA_VERSION=\"17\", false",
        "release JAVA_VERSION=\"25.0.1\", false",
        "no release, true"
    })
    void onlyAnOldJavaIsSentNativeCode(String line, boolean expected) {
        assertThat(with(line).needsNativeCode()).isEqualTo(expected);
    }

    @Test
    void aDamagedReportPassesOrGivesOneSentence() {
        String good = "limit 900000000\nusage 5\nstatus NSpid: 7 1\nrelease JAVA_VERSION=\"17\"\n"
                + String.join("\n", HEALTHY);
        var random = new Random(1);
        for (int attempt = 0; attempt < 1_000; attempt++) {
            String report = Damage.of(good, random);
            var survey = new Survey(ChannelTest.found(7, 4711), report.lines().toList());
            try {
                survey.needsNativeCode();
                survey.ownPid();
                survey.check();
            } catch (TargetException refused) {
                assertThat(refused.getMessage())
                        .as(report)
                        .startsWith("Process 7")
                        .endsWith(".")
                        .hasLineCount(1);
            }
        }
    }
}
