package dev.poolscope.source.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.util.TargetException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What kubectl prints, with each value in turn replaced by one of another kind. */
class DamagedAnswersTest {
    private static final Pattern VALUE = Pattern.compile("(?<=: |\\[)(\"[^\"]*\"|\\w+|\\[[^\\[\\]]*]|\\{[^{}]*})");
    private static final List<String> ODD = List.of(
            "null", "true", "[]", "{}", "[{}]", "-1", "1e999", "99999999999999999999", "\"\"", "\"9999999999%\"");

    @Test
    void aPod() {
        damage(
                """
            {"metadata": {"name": "a-1-x", "uid": "u", "labels": {"pod-template-hash": "1"},
              "ownerReferences": [{"kind": "ReplicaSet", "name": "a-1", "controller": true}]},
             "spec": {"containers": [{"name": "a", "env": [{"value": "hunter2"}]}, {"name": "b"}]},
             "status": {"containerStatuses": [{"name": "a", "restartCount": 2, "state": {"running": {}}}]}}
            """,
                json -> assertThat(Pod.of(json) + " " + Pod.of(json).mainContainer())
                        .doesNotContain("hunter2"));
    }

    @Test
    void aDeployment() {
        damage("""
            {"kind": "Deployment", "metadata": {"name": "a"},
             "spec": {"replicas": 3, "strategy": {"rollingUpdate": {"maxSurge": "25%"}},
              "selector": {"matchLabels": {"app": "a"},
               "matchExpressions": [{"key": "tier", "operator": "In", "values": ["web"]}]}}}
            """, json -> assertThat(Workload.of(json).filter()).startsWith("--selector="));
    }

    private static void damage(String good, Consumer<JsonNode> reading) {
        VALUE.matcher(good).results().forEach(value -> {
            for (String odd : ODD) {
                String text = good.substring(0, value.start()) + odd + good.substring(value.end());
                try {
                    reading.accept(JsonMapper.shared().readTree(text));
                } catch (TargetException refused) {
                    assertThat(refused.getMessage()).as(text).endsWith(".").hasLineCount(1);
                }
            }
        });
    }
}
