package dev.poolscope.server.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.server.Host;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.SessionClaim;
import dev.poolscope.server.SessionKey;
import dev.poolscope.server.Vendor;
import dev.poolscope.server.jdbc.Dialect;
import dev.poolscope.util.BadInputException;
import dev.poolscope.util.Secret;
import dev.poolscope.util.SqlForm;
import java.util.List;
import java.util.Properties;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mariadb.jdbc.Configuration;

/** URLs and statements, with no server. */
class MySqlTextsTest {
    private static MySqlOptions options(String url) {
        return new MySqlOptions(url, new Properties(), "poolscope:a");
    }

    private static Configuration configuration(String url) {
        return options(url).configuration(new Host("db", 3306), true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jdbc:mysql://db/shop?useSSL=false                                          | db:3306          | shop |
        jdbc:mysql://[::1]:3307,b/                                                 | [::1]:3307,b:3306 |      |
        jdbc:mysql:loadbalance://app:hunter2@[a:1,b:2]/shop                        | a:1,b:2          | shop | app
        jdbc:mysql://(host=a,port=1,user=app,password=hunter2),(host=b)/sh%C3%B6p  | a:1,b:3306       | shöp | app
        jdbc:mysql://(password=hunter2,host=a)/shop                                | a:3306           | shop |
        jdbc:mariadb://address=(host=a)(password=hunter2)(port=1),address=(host=b)(user=app)/shop | a:1,b:3306 | shop | app
        jdbc:mariadb:replication://address=(type=master)(host=[::1]),b/?database=shop | [::1]:3306,b:3306 | shop |
        """)
    void readsEachFormOfAddress(String text, String address, String database, String user) {
        JdbcUrl url = JdbcUrl.parse(text);

        assertThat(url.address()).isEqualTo(address);
        assertThat(url.database()).isEqualTo(database);
        assertThat(url.user()).isEqualTo(user);
        assertThat(url.toString()).doesNotContain("hunter2", "****");
        assertThat(url.login().password()).isEqualTo(text.contains("hunter2") ? new Secret("hunter2") : null);
        assertThat(Dialect.forUrl(url.toString())).isInstanceOf(MySqlDialect.class);
    }

    @Test
    void aPasswordIsDecodedOnlyWhereItsDriverWould() {
        assertThat(configuration("jdbc:mysql://db/?password=a%26b").password()).isEqualTo("a&b");
        assertThat(configuration("jdbc:mariadb://db/?password=a+b%").password()).isEqualTo("a+b%");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql:db",
                "jdbc:mysql://db:99999/a",
                "jdbc:mysql://db:port/a",
                "jdbc:mysql:fabric://db/a",
                "jdbc:mariadb://address=(host=db)(sslMode=verify-full)/a",
                "jdbc:mariadb://address=(localSocket=/run/s)/a",
                "jdbc:mysql://db/a?connectTimeout=soon",
                "jdbc:mysql://db/a?sslMode=maybe",
                "jdbc:mysql://db/a?x=%"
            })
    void refusesWhatItCannotServeAsWritten(String url) {
        assertThatThrownBy(() -> Dialect.forUrl(url + (url.contains("?") ? "&" : "?") + "password=hunter2"))
                .isInstanceOf(BadInputException.class)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        mysql://db/                                            | TRUST       | false
        mysql://db/?sslMode=PREFERRED                          | TRUST       | false
        mysql://db/?sslMode=REQUIRED                           | TRUST       | true
        mysql://db/?sslMode=VERIFY_IDENTITY&useSSL=false       | VERIFY_FULL | true
        mysql://db/?useSSL=false                               | DISABLE     | true
        mysql://db/?useSSL=true                                | TRUST       | true
        mysql://db/?useSSL=true&verifyServerCertificate=true   | VERIFY_CA   | true
        mariadb://db/?useSsl=true                              | VERIFY_FULL | true
        mariadb://db/?sslmode=verify-ca                        | VERIFY_CA   | true
        """)
    void tlsIsNeverWeakerThanUnderTheUrlsOwnDriver(String url, String mode, boolean binding) {
        assertThat(configuration("jdbc:" + url).sslMode().name()).isEqualTo(mode);
        assertThat(options("jdbc:" + url).namesTlsMode()).isEqualTo(binding);
    }

    @Test
    void aLoginReadsNoFileFetchesNoKeyAndCreatesNothing() {
        Configuration made = configuration("jdbc:mysql://db/shop?createDatabaseIfNotExist=true");

        assertThat(List.of(made.allowLocalInfile(), made.allowPublicKeyRetrieval(), made.createDatabaseIfNotExist()))
                .containsOnly(false);
    }

    @Test
    void replicationUsesThePrimaries() {
        assertThat(options("jdbc:mysql:replication://a,b/").hosts(false)).containsExactly(new Host("a", 3306));
        assertThat(options("jdbc:mariadb:replication://address=(host=a)(type=replica),address=(host=b)(type=primary)/")
                        .hosts(false))
                .containsExactly(new Host("b", 3306));
    }

    @Test
    void aLargeSessionIdIsNoSignOfAPooler() {
        assertThat(new SessionClaim(new SessionKey(900_000_000, 0, 0), 40_000).viaPooler())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
        select `order`, `a b` from `t` where a = "it's" and b = 'it\\'s' # c => select `order`, `a b` from `t` where a = ? and b = ?
        select 1--2, "a""b\\"", _binary 'a\\\\' => select ?- -?, ?, _binary ?
        select a from `cut sho => select a from ...
        """)
    void aStatementLosesItsValuesAndKeepsItsNames(String sql, String normalized) {
        assertThat(SqlForm.NORMALIZED.apply(Vendor.MYSQL.standardQuoting(sql))).isEqualTo(normalized);
    }

    @Test
    void aTextThatMayEndAtItsBackslashIsLeftOut() {
        assertThat(SqlForm.NORMALIZED.apply(Vendor.MYSQL.standardQuoting("select 'a\\', 'hunter2'")))
                .isNull();
    }

    @Property(seed = "11", tries = 1_500)
    void noPlantedSecretSurvivesWhereverTheServerCutsTheText(@ForAll("statements") String sql, @ForAll int cut) {
        for (String text : List.of(sql, sql.substring(0, Math.floorMod(cut, sql.length())))) {
            assertThat(String.valueOf(SqlForm.NORMALIZED.apply(Vendor.MYSQL.standardQuoting(text))))
                    .doesNotContain("hunt");
        }
    }

    @Provide
    Arbitrary<String> statements() {
        Arbitrary<String> secret = Arbitraries.of("'", "\\", "\"", "`", "#", "-- ", "/*", "$$", " ", "hunter2")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts) + "hunter2");
        Arbitrary<String> escaped = secret.map(text -> text.replace("\\", "\\\\"));
        return Arbitraries.oneOf(
                        escaped.map(text -> "'" + text.replace("'", "\\'") + "'"),
                        escaped.map(text -> "'" + text.replace("'", "''") + "'"),
                        escaped.map(text -> '"' + text.replace("\"", "\\\"") + '"'),
                        escaped.map(text -> '"' + text.replace("\"", "\"\"") + '"'),
                        secret.map(text -> "#" + text + "\n"),
                        secret.map(text -> "/* " + text + " */"),
                        Arbitraries.of("a", ",", "`b`", "`it's`", "1--1", "@v"))
                .list()
                .ofMaxSize(6)
                .map(parts -> "select " + String.join(" ", parts));
    }
}
