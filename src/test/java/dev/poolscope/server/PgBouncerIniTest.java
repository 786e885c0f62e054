package dev.poolscope.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PgBouncerIniTest {

    @Test
    void keysAreReadInAnyCaseButNamesKeepTheirs() {
        PgBouncerIni ini = PgBouncerIni.parse("""
            [DATABASES]
            Shop = HOST=db Pool_Size=5 USER=App
            [PGBOUNCER]
            DEFAULT_POOL_SIZE = 7
            """);

        assertThat(ini.setting("default_pool_size", "20")).isEqualTo("7");
        assertThat(ini.section("databases")).containsOnlyKeys("Shop");
        assertThat(ini.section("databases").values())
                .extracting(PgBouncerIni.Line::parameters)
                .containsExactly(Map.of("host", "db", "pool_size", "5", "user", "App"));
    }
}
