package dev.poolscope;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the package table of docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "dev.poolscope";
    /** What each package uses, lowest first. A sub-package counts as its parent, except for server.jdbc. */
    private static final String TABLE = """
        util:
        server: util
        pool: util server
        server.jdbc: util server
        workspace: util server pool
        source: util server pool server.jdbc workspace
        monitor: util server pool server.jdbc workspace source
        change: util server pool server.jdbc workspace source monitor
        budget: util server pool workspace source monitor change
        sessions: util server pool monitor budget
        profile: util server pool workspace source monitor
        findings: util server pool server.jdbc workspace source monitor change budget profile
        alerts: util server pool workspace monitor findings
        recording: util server pool server.jdbc workspace source monitor change budget findings profile sessions
        load: util server pool server.jdbc workspace source monitor change
        capture: util server pool server.jdbc workspace source monitor load
        sizing: util server pool server.jdbc workspace source monitor budget profile load
        demo: util server pool server.jdbc workspace source monitor change findings load
        app: util server pool server.jdbc workspace source monitor change budget sessions profile findings alerts recording load capture sizing demo
        ui: util server pool workspace source monitor change budget sessions profile findings alerts recording load capture sizing demo app
        cli: util server pool workspace source monitor change budget sessions profile findings alerts recording load capture sizing demo app
        : workspace app ui cli
        """;

    /** The packages below ui that hold one screen or dialog. The others are shared. */
    private static final Set<String> SCREENS = Set.of(
            "pools", "server", "load", "sizing", "budget", "findings", "history", "attach", "capture", "importing");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    private static String partOf(JavaClass type) {
        return type.getPackageName().substring(ROOT.length()).replaceFirst("^\\.(server\\.jdbc|[^.]*).*", "$1");
    }

    private static Stream<Dependency> dependenciesOn(String prefix) {
        return PRODUCT.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency ->
                        dependency.getTargetClass().getPackageName().startsWith(prefix));
    }

    private static Map<String, Set<String>> table() {
        var table = new LinkedHashMap<String, Set<String>>();
        TABLE.lines()
                .map(line -> line.split(":", -1))
                .forEach(row -> table.put(
                        row[0],
                        row[1].isBlank() ? Set.of() : Set.of(row[1].strip().split(" ", -1))));
        return table;
    }

    @Test
    void packagesUseExactlyWhatTheTableSays() {
        var used = new HashMap<String, Set<String>>();
        PRODUCT.forEach(type -> used.put(partOf(type), new HashSet<>()));
        dependenciesOn(ROOT)
                .forEach(edge -> used.get(partOf(edge.getOriginClass())).add(partOf(edge.getTargetClass())));
        used.forEach((part, others) -> others.remove(part));
        assertThat(used).containsExactlyInAnyOrderEntriesOf(table());
    }

    @Test
    void aPackageUsesOnlyThoseAboveItInTheTable() {
        var above = new HashSet<String>();
        table().forEach((part, used) -> {
            assertThat(used).as(part).isSubsetOf(above);
            above.add(part);
        });
    }

    private static String uiPartOf(JavaClass type) {
        return type.getPackageName().replaceFirst("^" + ROOT + "\\.ui\\.([^.]+).*", "$1");
    }

    @Test
    void aScreenIsUsedOnlyByItselfAndTheWindowsFrame() {
        assertThat(PRODUCT.stream().map(ArchitectureTest::uiPartOf)).containsAll(SCREENS);
        assertThat(dependenciesOn(ROOT + ".ui.")
                        .filter(edge -> SCREENS.contains(uiPartOf(edge.getTargetClass())))
                        .filter(edge -> !uiPartOf(edge.getOriginClass()).equals(uiPartOf(edge.getTargetClass())))
                        .filter(edge -> !edge.getOriginClass().getPackageName().equals(ROOT + ".ui")))
                .isEmpty();
    }

    @Test
    void onlyTheWindowsFrameReachesTheWorkbench() {
        assertThat(dependenciesOn(ROOT + ".app")
                        .map(Dependency::getOriginClass)
                        .filter(type -> partOf(type).equals("ui"))
                        .map(JavaClass::getPackageName)
                        .distinct())
                .containsExactly(ROOT + ".ui");
    }

    @Test
    void viewModelsHoldNoControls() {
        List<JavaClass> viewModels = PRODUCT.stream()
                .filter(type -> type.getName().matches(".*ViewModel(\\$.*)?"))
                .toList();
        assertThat(viewModels).isNotEmpty();
        assertThat(viewModels.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(edge -> edge.getTargetClass().getPackageName().startsWith("javafx.scene")
                                || edge.getTargetClass().getAllRawSuperclasses().stream()
                                        .anyMatch(parent ->
                                                parent.getPackageName().startsWith("javafx.scene"))))
                .isEmpty();
    }

    @Test
    void onlyTheWindowKnowsJavaFx() {
        assertThat(dependenciesOn("javafx")
                        .map(dependency -> partOf(dependency.getOriginClass()))
                        .distinct())
                .containsExactly("ui");
    }

    @Test
    void oneClassHandsWorkToTheFxThread() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .filter(access ->
                                access.getTarget().getFullName().startsWith("javafx.application.Platform.runLater"))
                        .map(access -> access.getOriginOwner().getName().replaceFirst("\\$.*", ""))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void poolsAndServersAreValuesThatNeedOnlyTheJdk() {
        assertThat(dependenciesOn("")
                        .filter(dependency ->
                                partOf(dependency.getOriginClass()).matches("pool|server"))
                        .map(dependency -> dependency.getTargetClass().getPackageName())
                        .distinct())
                .allMatch(name -> name.isEmpty()
                        || name.matches("javax?\\..*")
                        || name.startsWith("org.jspecify")
                        || name.startsWith(ROOT));
    }
}
