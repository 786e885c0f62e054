package dev.poolscope.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.pool.Setting;
import dev.poolscope.testing.Damage;
import dev.poolscope.util.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceFileTest {
    private static final String COMMENTED = """
        # The shop 🛒
        version: 1
        servers:
        - name: main   # primary
          url: "jdbc:postgresql://127.0.0.1/shop"

        pools:
          # Busy at noon
          - maximumPoolSize: 10   # agreed with ops
            name: orders
            server: main
            connectionInitSql: |
              set x = 1 # not a comment

          # Rarely used
          - {name: audit, server: main}  # inline

        # The end
        """;

    @TempDir
    Path folder;

    private WorkspaceFile open(String text) throws IOException {
        return WorkspaceFile.open(Files.writeString(folder.resolve("shop.yml"), text));
    }

    private static Workspace edit(Workspace workspace, int index, UnaryOperator<PoolDefinition> change) {
        var pools = new ArrayList<>(workspace.pools());
        pools.set(index, change.apply(pools.get(index)));
        return workspace.withPools(pools);
    }

    private static UnaryOperator<PoolDefinition> set(Setting setting, String value) {
        return pool -> pool.withSettings(pool.settings().with(setting, value));
    }

    @Test
    void theGoldenFileIsReadAndWrittenUnchanged() throws IOException {
        Path golden = Path.of(URI.create(getClass().getResource("version-1.yml").toString()));
        Workspace workspace = WorkspaceFile.open(golden).workspace();
        assertThat(workspace.mode()).isEqualTo(Mode.PRODUCTION);
        assertThat(workspace.pools().getFirst().settings().duration(Setting.CONNECTION_TIMEOUT))
                .hasSeconds(5);
        assertThat(workspace.findings().mute()).containsExactly("oversized");
        WorkspaceFile.replace(folder.resolve("copy.yml"), workspace);
        assertThat(folder.resolve("copy.yml")).hasSameTextualContentAs(golden);
    }

    @Test
    void aResizeChangesOnlyItsNumber() throws IOException {
        WorkspaceFile file = open(COMMENTED.replace("\n", "\r\n"));
        file.save(edit(file.workspace(), 0, set(Setting.MAXIMUM_POOL_SIZE, "25")));
        assertThat(Files.readString(file.path()))
                .isEqualTo(COMMENTED.replace("10 ", "25 ").replace("\n", "\r\n"));
    }

    @Test
    void commentsStayBesideTheirEntriesThroughAnyRunOfEdits() throws IOException {
        var random = new Random(7);
        for (int run = 0; run < 30; run++) {
            WorkspaceFile file = open(COMMENTED);
            for (int step = 0; step < 6; step++) {
                Workspace now = file.workspace();
                int index = random.nextInt(now.pools().size());
                String fresh = "p" + step;
                Workspace next = switch (random.nextInt(8)) {
                    case 0 -> edit(now, index, set(Setting.MAXIMUM_POOL_SIZE, ""));
                    case 1 -> edit(now, index, set(Setting.MINIMUM_IDLE, "" + step));
                    case 2 ->
                        edit(now, index, set(Setting.CONNECTION_INIT_SQL, random.nextBoolean() ? "" : "a: b\n#c"));
                    case 3 -> edit(now, index, pool -> pool.withName(fresh));
                    case 4 ->
                        now.withPools(Stream.concat(
                                        Stream.of(new PoolDefinition(fresh, "main", PoolSettings.DEFAULTS)),
                                        now.pools().stream())
                                .toList());
                    case 5 -> now.withSource(new SourceSpec(fresh, "pid:1", "main", Map.of("user", "no")));
                    case 6 -> now.withMode(Mode.READ_ONLY);
                    default -> now.withServer(new ServerSpec("main", "jdbc:h2:mem:" + fresh, "sa"));
                };
                file.save(next);
                assertThat(Tree.of(WorkspaceFile.open(file.path()).workspace())).isEqualTo(Tree.of(next));
                assertThat(Files.readString(file.path()))
                        .containsSubsequence(
                                "# The shop",
                                "servers:",
                                "# primary",
                                "pools:",
                                "# Busy at noon",
                                "# agreed with ops",
                                "# Rarely used",
                                "# inline",
                                "# The end");
            }
        }
    }

    @Test
    void removingAPoolLeavesTheOthersAlone() throws IOException {
        WorkspaceFile file = open(COMMENTED);
        file.save(file.workspace().withPools(file.workspace().pools().subList(0, 1)));
        assertThat(file.path()).hasContent(COMMENTED.replace("  - {name: audit, server: main}  # inline\n", ""));
        file.save(file.workspace().withPools(List.of()));
        assertThat(WorkspaceFile.open(file.path()).workspace().pools()).isEmpty();
    }

    @Test
    void editingAnAnchoredPoolDoesNotChangeThoseThatMergeIt() throws IOException {
        WorkspaceFile file = open("""
            servers: [{name: main, url: "jdbc:h2:mem:a"}]
            pools:
              - &usual {name: a, maximumPoolSize: 5} # shared
              - <<: *usual
                name: b
            """);
        file.save(edit(file.workspace(), 0, set(Setting.MAXIMUM_POOL_SIZE, "9")));
        assertThat(WorkspaceFile.open(file.path()).workspace().pools())
                .extracting(pool -> pool.settings().maximumPoolSize())
                .containsExactly(9, 5);
        assertThat(Files.readString(file.path())).contains("# shared");
    }

    @Test
    void anOutsideEditIsNeverOverwritten() throws IOException {
        WorkspaceFile file = open(COMMENTED);
        Files.writeString(file.path(), COMMENTED + "# mine\n");
        assertThatThrownBy(() -> file.save(Workspace.EMPTY)).hasMessageContaining("changed outside");
        assertThat(file.path()).hasContent(COMMENTED + "# mine\n");
    }

    @Test
    void theDraftsOfKilledSavesGoAtTheNextOpenOrSave() throws IOException {
        Path ofDeadProcess = Files.createFile(folder.resolve(".poolscope-2000000000-" + UUID.randomUUID() + ".tmp"));
        Path underWay = Files.createFile(Drafts.beside(ofDeadProcess));
        Path usersOwn = Files.createFile(folder.resolve(".poolscope-2000000000-notes.tmp"));

        WorkspaceFile file = open(COMMENTED);
        assertThat(ofDeadProcess).doesNotExist();
        assertThat(underWay).exists();

        assertThat(underWay.toFile().setLastModified(0)).isTrue();
        file.save(Workspace.EMPTY);
        assertThat(folder.toFile().listFiles())
                .containsExactlyInAnyOrder(file.path().toFile(), usersOwn.toFile());
    }

    @Test
    void noPasswordIsEverWritten() {
        Path path = folder.resolve("new.yml");
        Stream.of(
                        Workspace.EMPTY.withServer(new ServerSpec("a", "jdbc:postgresql://h/d?password=hunter2", null)),
                        Workspace.EMPTY.withServer(new ServerSpec("a", "jdbc:oracle:thin:u/hunter2@h", null)),
                        Workspace.EMPTY.withServer(
                                new ServerSpec("a", "jdbc:h2:mem:a", "u", "hunter2", null, null, Map.of(), null)),
                        Workspace.EMPTY.withServer(
                                new ServerSpec("a", "jdbc:h2:mem:a", "u", null, "dba", "${A:hunter2}", Map.of(), null)),
                        Workspace.EMPTY.withServer(new ServerSpec(
                                "a", "jdbc:h2:mem:a", "u", null, null, null, Map.of("sslpassword", "hunter2"), null)),
                        Workspace.EMPTY.withSource(new SourceSpec("a", "http://u:hunter2@h/metrics", null, Map.of())))
                .forEach(workspace -> assertThatThrownBy(() -> WorkspaceFile.replace(path, workspace))
                        .hasMessageContaining("holds a secret")
                        .hasMessageNotContaining("hunter2"));
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        maxPoolSize: 5          | the nearest known key is 'maximumPoolSize'
        maximumPoolSize: ten    | must be a whole number
        maxLifetime: 600        | would silently use 30min
        server: mian            | the nearest is 'main'
        name: again             | 'name' is given twice
        password: hunter2       | holds a secret
        schema: [a, b]          | takes a single value
        """)
    void aMistakeIsNamedWithItsLine(String line, String expected) {
        assertThatThrownBy(() ->
                        open("servers:\n  - {name: main, url: 'jdbc:h2:mem:a'}\npools:\n  - name: a\n    " + line))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("line 5")
                .hasMessageContaining(expected)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aNameThatNoPoolMayHaveIsRefusedWithItsLine() {
        assertThatThrownBy(
                        () -> open("servers: [{name: main, url: 'jdbc:h2:mem:a'}]\npools:\n- name: " + "x".repeat(201)))
                .hasMessageContainingAll("line 3", "200");
    }

    @Test
    void aNewerVersionIsRefusedBeforeItsKeys() {
        assertThatThrownBy(() -> open("version: 2\nfuture: true")).hasMessageContaining("not version 2");
    }

    @Property(seed = "1", tries = 300)
    void anyTextSurvivesWriting(@ForAll String text) {
        Workspace workspace = Workspace.EMPTY.withServer(new ServerSpec("a", "jdbc:h2:mem:a", text));
        assertThat(WorkspaceReader.read("", YamlLines.document(Tree.of(workspace))))
                .isEqualTo(workspace);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "~",
                "<<",
                "010",
                "no",
                "1e3",
                "2027-01-02",
                "- a",
                "a: b",
                "a #b",
                "---",
                "a\r\nb",
                " a",
                "*",
                "!",
                "\u0085"
            })
    void textThatLooksLikeYamlSurvivesWriting(String text) {
        anyTextSurvivesWriting(text);
    }

    @Property(seed = "1", tries = 1_000)
    void damageGivesOnlyPlainErrors(@ForAll long seed) {
        String text = Damage.of(COMMENTED, new Random(seed));
        try {
            assertThat(WorkspaceReader.read("shop.yml", text)).isNotNull();
        } catch (BadInputException refused) {
            assertThat(refused).hasMessageStartingWith("shop.yml");
        }
    }
}
