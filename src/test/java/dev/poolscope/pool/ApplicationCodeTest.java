package dev.poolscope.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.Mode;
import dev.poolscope.workspace.WorkspaceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplicationCodeTest {
    private static final List<String> STACK = List.of(
            "java.base/sun.nio.ch.Net.poll(Native Method)",
            "okhttp3.RealCall.execute(RealCall.kt:1)",
            "com.payments.Client.post(Client.java:2)",
            "com.shop.Supplier$HibernateProxy.getName(Unknown Source)",
            "com.shop.Orders.lambda$place$0(Orders.java:3)",
            "com.shop.Orders$$Lambda/0x0001.run(Unknown Source)",
            "com.shop.Orders$$SpringCGLIB$$0.place(<generated>)",
            "com.shopping.Cart.pay(Cart.java:4)");

    @Test
    void theUsersPackagesNarrowWhatIsTheirs() {
        assertThat(ApplicationCode.DEFAULT.firstFrame(STACK)).contains(STACK.get(2));
        assertThat(new ApplicationCode(List.of(" com.shop.* ")).frames(STACK))
                .map(ApplicationCode::shortMethod)
                .containsExactly("Orders.place", "Orders.place");
    }

    @Test
    void foldingKeepsEveryFrameInOrder() {
        List<ApplicationCode.Run> runs = ApplicationCode.DEFAULT.fold(STACK);

        assertThat(runs).flatMap(ApplicationCode.Run::frames).isEqualTo(STACK);
        assertThat(runs).map(ApplicationCode.Run::application).containsExactly(false, true, false, true, false, true);
        assertThat(runs.getLast().frames())
                .as("without the proxy of a method that was entered")
                .hasSize(1);
        assertThat(ApplicationCode.DEFAULT.fold(STACK.subList(5, 8)).getLast().frames())
                .hasSize(2);
    }

    @Test
    void theWorkspaceKeepsThePackagesAndRefusesOtherText(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("w.yaml"), "applicationPackages:\n  - com.shop.*\n");
        WorkspaceFile file = WorkspaceFile.open(path);
        file.save(file.workspace().withMode(Mode.READ_ONLY));
        assertThat(WorkspaceFile.open(path).workspace().applicationCode().packages())
                .containsExactly("com.shop");

        Files.writeString(path, "mode: normal\napplicationPackages: [com/shop]\n");
        assertThatThrownBy(() -> WorkspaceFile.open(path))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("line 2", "'com/shop' is not a Java package");
    }
}
