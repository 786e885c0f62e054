package dev.poolscope.server.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.sql.SQLException;
import oracle.jdbc.driver.DBConversion;
import oracle.sql.CharacterSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver converts every column's name from the database's character set, and throws ORA-17056 if it lacks it. */
class OracleCharacterSetTest {
    @ParameterizedTest
    @CsvSource({
        "39, ISO-8859-9, MÜŞTERİ",
        "177, windows-1254, MÜŞTERİ",
        "170, windows-1250, ŁÓDŹ",
        "171, windows-1251, ЗАКАЗ",
        "832, Shift_JIS, 注文",
        "852, GBK, 订单"
    })
    void namesAreReadInEveryCharacterSet(short oracleId, String javaName, String name) throws SQLException {
        var conversion = new DBConversion(
                oracleId, (short) CharacterSet.AL32UTF8_CHARSET, (short) CharacterSet.AL16UTF16_CHARSET);
        byte[] stored = name.getBytes(Charset.forName(javaName));

        assertThat(conversion.getDbCharSetObj().toString(stored, 0, stored.length))
                .isEqualTo(name);
    }
}
