package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.Deployment;
import dev.poolscope.source.SourceType;
import dev.poolscope.source.Sources;
import dev.poolscope.source.Targets;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import java.util.Map;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class HostTargetTest {
    private final Secrets secrets = new Secrets(Map.of("PATH", ""), Prompt.NONE);

    private static SourceSpec spec(String target) {
        return new SourceSpec("app", target, null, Map.of());
    }

    private static CommandLine commandLine(String line) {
        return new CommandLine(line.replace(' ', '\0') + "\0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jvm:checkout                                 | checkout
        jvm:/opt/shop/checkout.jar?sudo=shop         | checkout
        jvm:-Dapp=check out                          | check-out
        ssh://dba@app1:2222/checkout                 | checkout
        ssh://dba%40corp@app1/4711                   | app1
        SSH://[::1]                                  | ::1
        docker://shop_web_1/checkout                 | shop_web_1
        k8s://shop/deployment/checkout?container=app | checkout
        k8s://shop?selector=app=checkout,tier!=batch | checkout
        k8s://shop?selector=tier in (web, api)       | shop
        """)
    void aTargetIsKeptAsTypedAndNamesItsService(String target, String name) {
        assertThat(Sources.adopt(spec(target), secrets)).isEqualTo(spec(target));
        assertThat(Sources.nameFor(target)).isEqualTo(name);
        assertThat(Targets.areChangedByAttaching(spec(target))).isTrue();
        Sources.discovery(spec(target), secrets).close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jvm:",
                "jvm:a?user=b",
                "jvm:a?sudo",
                "jvm:a?sudo=-s",
                "jvm:a%00b",
                "ssh://",
                "ssh:///checkout",
                "ssh://-v/checkout",
                "ssh://-v@app1/checkout",
                "ssh://a%20b@app1/checkout",
                "ssh://a$b/checkout",
                "ssh://app1:99999/checkout",
                "ssh://dba:hunter2@app1/checkout",
                "ssh://dba:hun/ter2@app1/checkout",
                "docker://",
                "docker://--help",
                "k8s://shop",
                "k8s://shop/checkout",
                "k8s://-A/pod/a",
                "k8s://shop/pod/--all",
                "k8s://shop/-f/a",
                "k8s://shop/pod/a?selector=app=a",
                "k8s://shop?selector=",
                "k8s://shop/pod/a?container=--help"
            })
    void aMalformedTargetIsRefusedBeforeAnythingRuns(String target) {
        assertThatThrownBy(() -> Sources.discovery(spec(target), secrets))
                .isInstanceOf(BadInputException.class)
                .message()
                .doesNotContain("hun");
    }

    @Test
    void aBastionBelongsInTheSshConfiguration() {
        assertThatThrownBy(() -> Sources.discovery(spec("ssh://app1/checkout").withVia("ssh://gate"), secrets))
                .hasMessageContaining("ProxyJump");
    }

    @Property(seed = "1", tries = 300)
    void anyTextCanBeWrittenInATarget(
            @ForAll
                    @StringLength(min = 1, max = 12)
                    @Chars({'a', '4', '?', '&', '=', '%', '#', '/', '@', ':', '+', ' ', '\'', '$', 'é'})
                    String text) {
        Assume.that(!text.isBlank());
        String encoded = HostTarget.encode(text);
        HostTarget ssh = HostTarget.parse(SourceType.SSH, "ssh://dba@app1/" + encoded + "?sudo=shop", Map.of());
        assertThat(ssh).isEqualTo(new HostTarget(SourceType.SSH, "dba@app1", text, Map.of("sudo", "shop")));
        assertThat(ssh.name()).matches("[\\p{L}\\p{N}_.-]+");
        assertThat(HostTarget.parse(SourceType.KUBERNETES, "k8s://shop?selector=" + encoded, Map.of())
                        .options())
                .isEqualTo(Map.of("selector", text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        /usr/bin/java -Xmx1g -Dpassword=s3cret -jar /opt/checkout-1.4.2-SNAPSHOT.jar --token s3cret | checkout
        java -cp /opt/lib/*:conf --add-opens java.base/java.lang=ALL-UNNAMED com.shop.Billing s3cret | Billing
        java -p mods -m shop/com.shop.Billing                                                       | Billing
        java -p mods --module=shop/com.shop.Billing --password s3cret                               | Billing
        java -jar app.jar --spring.application.name=orders                                          | orders
        java -Dcatalina.base=/srv/intranet/ org.apache.catalina.startup.Bootstrap start             | intranet
        java @options s3cret                                                                        | java
        java @options -jar log4shop.war                                                             | log4shop
        /opt/shop/bin/Shop s3cret                                                                   | Shop
        """)
    void anApplicationIsNamedWithoutItsArguments(String line, String name) {
        CommandLine parsed = commandLine(line);
        assertThat(parsed.application()).isEqualTo(name);
        assertThat(parsed.isTool()).isFalse();
        assertThat(parsed.toString()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/opt/poolscope/bin/poolscope watch jvm:checkout",
                "java -cp lib/* dev.poolscope.Main watch jvm:checkout",
                "java -jar target/poolscope-1.0.jar watch jvm:checkout",
                "java -cp /tmp/x/agent.jar dev.poolscope.agent.attach.Attacher 1 1",
                "/usr/bin/jcmd checkout Thread.print"
            })
    void poolscopeAndOtherToolsAreNoApplications(String line) {
        assertThat(commandLine(line).isTool()).isTrue();
    }

    private static Workload workload(String json) {
        return Workload.of(JsonMapper.shared().readTree(json.replace('\'', '"')));
    }

    @Test
    void aWorkloadsSelectorIsWrittenAsKubectlReadsIt() {
        Workload deployment = workload("""
            {'kind': 'Deployment', 'spec': {'replicas': 10, 'strategy': {'rollingUpdate': {'maxSurge': 2}},
              'selector': {'matchLabels': {'app': 'a'}, 'matchExpressions': [
                {'key': 'b', 'operator': 'In', 'values': ['x', 'y']}, {'key': 'c', 'operator': 'NotIn', 'values': ['z']},
                {'key': 'd', 'operator': 'Exists'}, {'key': 'e', 'operator': 'DoesNotExist'}]}}}
            """);
        assertThat(deployment.filter()).isEqualTo("--selector=app=a,b in (x,y),c notin (z),d,!e");
        assertThat(deployment.deployment().map(Deployment::instances)).contains(12);
        assertThat(workload("{'kind': 'Service', 'spec': {'selector': {'app': 'a'}}}"))
                .isEqualTo(Workload.ofSelector("app=a"));
        assertThatThrownBy(() -> workload("{'kind': 'Service', 'metadata': {'name': 'db'}, 'spec': {}}"))
                .hasMessageStartingWith("service/db selects no pods");
    }
}
