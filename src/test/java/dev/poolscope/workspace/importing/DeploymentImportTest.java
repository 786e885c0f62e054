package dev.poolscope.workspace.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deployment files with the habits of real ones. */
class DeploymentImportTest {

    @TempDir
    Path folder;

    private Path application;

    @BeforeEach
    void writeApplication() throws IOException {
        application = file("app/application.yml", """
            spring:
              application.name: orders
              datasource:
                url: jdbc:postgresql://db/${DB_NAME:orders}
                hikari.maximum-pool-size: ${POOL:10}
            """);
    }

    private Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private static ImportResult read(Path... files) {
        return Importer.read(new ImportRequest(List.of(files), List.of()));
    }

    private static String sizes(Path... files) {
        return read(files).pools().stream()
                .map(pool -> pool.maximumPoolSize() + " x" + pool.shownReplicas())
                .collect(Collectors.joining("; "));
    }

    @ParameterizedTest
    @CsvSource({"prod, '', 25 x12 + 3", "'', prod, 25 x12 + 3", "prod, test, null x2 + 1"})
    void anObjectWithoutANamespaceMayBeInAny(String own, String others, String sizes) throws IOException {
        Path manifests = file("k.yml", """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: orders, namespace: '%1$s'}
            spec:
              replicas: 2
              template.spec.containers:
                - {image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.8', envFrom: [configMapRef.name: tuning]}
                - {image: orders, envFrom: [configMapRef.name: tuning]}
            ---
            kind: ConfigMap
            metadata: {name: tuning, namespace: '%2$s'}
            data.POOL: "25"
            ---
            kind: HorizontalPodAutoscaler
            metadata.namespace: '%2$s'
            spec: {scaleTargetRef.name: orders, maxReplicas: 12}
            """.formatted(own, others));

        assertThat(sizes(application, manifests)).isEqualTo(sizes);
    }

    @ParameterizedTest
    @CsvSource({"prod, files, 40", "dev, files, 2", "other, files, 15", "prod, gone, null"})
    void aMountedFileCountsOnlyInItsProfile(String profile, String mounted, String size) throws IOException {
        Path manifests = file("k.yml", """
            apiVersion: v1
            kind: ConfigMap
            metadata.name: files
            data:
              application-prod.yml: "spring.datasource.hikari.maximum-pool-size: 40"
              application-dev.yml: "spring.datasource.hikari.maximum-pool-size: 2"
              application.yml: "spring.datasource.hikari.maximum-pool-size: 15"
            ---
            kind: StatefulSet
            metadata.name: orders
            spec.template.spec:
              containers:
                - env: [{name: SPRING_PROFILES_ACTIVE, value: %s}]
                  volumeMounts: [{name: settings, mountPath: /app/config}]
              volumes: [{name: settings, projected.sources: [configMap.name: %s]}]
            """.formatted(profile, mounted));

        assertThat(sizes(application, manifests)).isEqualTo(size + " x1");
    }

    @Test
    void aCanaryCountsAndAPoolThatIsNotReadIsNamed() throws IOException {
        Path compose = file("compose.yml", """
            services:
              orders: {image: 'registry:5000/orders:1.4', scale: 3}
              canary: {image: 'registry:5000/orders:1.5', environment: [POOL=20]}
              login: {image: 'registry:5000/keycloak', environment: ['KC_DB_URL=jdbc:postgresql://db/login']}
            """);

        assertThat(sizes(application, compose)).isEqualTo("10 x3; 20 x1");
        assertThat(read(application, compose).toString()).contains("KC_DB_URL is a JDBC URL, but no pool");
    }

    @Test
    void theBaseFileGoesUnderTheOthersInAnyOrder() throws IOException {
        Path values = file("values.yaml", "replicaCount: 4\nenv.POOL: 5");
        Path production = file("values-prod.yaml", "env.POOL: 30");
        Path compose = file("compose.yaml", "services.orders.environment.POOL: 5");
        Path override = file("compose.override.yaml", "services.orders.environment.POOL: 30");

        assertThat(sizes(application, production, values)).isEqualTo("30 x4 + 1");
        assertThat(sizes(application, production)).isEqualTo("30 x4 + 1");
        assertThat(sizes(application, override, compose)).isEqualTo("30 x1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        strategy.type: Recreate                                                          | 10 x4
        postgresql: {enabled: true, extraEnvVars: [{name: POOL, value: 1}]}              | 10 x4 + 1
        kafka.replicaCount: 3                                                            | 10 x4 + 1
        config: {spring: {datasource: {hikari: {maximum-pool-size: 22}}}}                | 22 x4 + 1
        files: {application.yml: "spring.datasource.hikari.maximumPoolSize: 23"}         | 23 x4 + 1
        files: {application.yml: "spring.datasource.hikari.maximumPoolSize: {{ .Max }}"} | null x4 + 1
        """)
    void helmValues(String more, String sizes) throws IOException {
        assertThat(sizes(application, file("values.yaml", "replicaCount: 4\n" + more)))
                .isEqualTo(sizes);
    }
}
