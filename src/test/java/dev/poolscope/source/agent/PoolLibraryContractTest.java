package dev.poolscope.source.agent;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.poolscope.testing.PoolBuild;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the contract on each build, or with {@code -Dpoolscope.builds=UCP.*} on some. */
@Tag("slow")
class PoolLibraryContractTest {
    /** Most of a build's time goes to waiting. */
    @AutoClose
    private final ExecutorService runners = Executors.newFixedThreadPool(2);

    @TestFactory
    List<DynamicTest> holds() {
        return Stream.of(PoolBuild.values())
                .filter(build -> build.name().matches(System.getProperty("poolscope.builds", ".*")))
                .map(this::start)
                .toList();
    }

    private DynamicTest start(PoolBuild build) {
        Future<?> run = runners.submit(() -> {
            try (var contract = new PoolLibraryContract(build)) {
                contract.check();
            }
        });
        return dynamicTest(build.name(), () -> {
            try {
                run.get();
            } catch (ExecutionException e) {
                throw e.getCause();
            }
        });
    }
}
