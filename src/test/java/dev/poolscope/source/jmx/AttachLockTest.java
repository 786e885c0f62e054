package dev.poolscope.source.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AttachLockTest {
    @Test
    @Timeout(60)
    void threadsTakeTurnsAlsoAfterAFailure() throws Exception {
        long pid = ProcessHandle.current().pid();
        assertThatThrownBy(() -> AttachLock.holding(pid, () -> {
                    throw new IOException("refused");
                }))
                .hasMessage("refused");

        var inside = new AtomicInteger();
        Callable<Integer> attach = () -> AttachLock.holding(pid, () -> {
            inside.incrementAndGet();
            Thread.sleep(1);
            return inside.getAndDecrement();
        });
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(50, attach)))
                    .extracting(Future::get)
                    .containsOnly(1);
        }
    }
}
