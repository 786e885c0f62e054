package dev.poolscope.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.poolscope.app.Workbench;
import dev.poolscope.app.WorkbenchOptions;
import dev.poolscope.server.Login;
import dev.poolscope.testing.TestContainers;
import dev.poolscope.testing.TestPostgres;
import dev.poolscope.testing.TestShop;
import dev.poolscope.testing.TestSshd;
import dev.poolscope.testing.WindowTest;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Prompt;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.SourceSpec;
import dev.poolscope.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The window's ways to applications and servers that are elsewhere. */
@Tag("slow")
class FarAttachTest extends WindowTest {
    private final Login login = TestPostgres.shared().newDatabase();

    /** The window's own prompt, with the test's ssh, docker and kubectl. */
    private void openWith(Map<String, String> env) {
        Prompt inWindow = new Prompt() {
            @Override
            public Optional<Answer> ask(Question question) {
                return Optional.empty();
            }

            @Override
            public Optional<Secret> askSsh(SshQuestion question) {
                return new PasswordPrompt(context().dialogs(), context().notices()).askSsh(question);
            }
        };
        open(Workbench.open(
                Workspace.EMPTY, WorkbenchOptions.of(new Secrets(env, inWindow)).every(Duration.ofMillis(500))));
    }

    private List<SourceSpec> sources() {
        return workbench().workspace().current().sources();
    }

    @Test
    @Tag("smoke")
    void sshAsksInTheWindowAndATypedTargetIsAttached() throws IOException {
        String name = "shop-" + UUID.randomUUID();
        try (TestSshd sshd = TestSshd.start();
                TestShop _ = TestShop.plain(login, "-Dspring.application.name=" + name)) {
            openWith(sshd.env());
            click("Attach to an application");
            click("ssh host");
            fill("Host", "denied");
            press(KeyCode.ENTER);
            see("name the user and key in ~/.ssh/config");
            screenshot("ssh-refused");

            fill("Host", "stranger");
            press(KeyCode.ENTER);
            see("fingerprint is");
            screenshot("ssh-host-key");
            click("Cancel");
            see("was not accepted");
            click("List");
            click("Accept");
            fill("Target or filter", name);
            see("agent into 1 replica of " + name);

            String target = "ssh://" + System.getProperty("user.name") + "@locked/" + name;
            fill("Target or filter", target);
            fill("Name", "checkout");
            screenshot("ssh-typed");
            press(KeyCode.ENTER);
            see("Enter passphrase for key");
            fill("Answer", "wrong");
            click("Log in");
            see("The last answer was refused.");
            screenshot("ssh-passphrase");
            fill("Answer", TestSshd.PASSPHRASE);
            click("Log in");
            see("Attached to checkout: 1 pool.");
            see("checkout/shop");
            assertThat(sources()).containsExactly(new SourceSpec("checkout", target, null, Map.of()));
        }
    }

    @Test
    void aNamespaceIsListedByApplicationAndSeveralAreTakenAtOnce() throws IOException {
        try (TestContainers cluster = TestContainers.start()) {
            String pod = cluster.addPod("checkout", login);
            cluster.addPod("checkout", login);
            cluster.addPod("billing", login);
            openWith(cluster.env());
            click("Attach to an application");
            click("Kubernetes");
            robot.write("shop");
            press(KeyCode.ENTER);
            click("billing");
            press(KeyCode.SHIFT, KeyCode.DOWN);
            see("all 2 that you chose");
            screenshot("k8s-list");
            click("Attach");

            see("Attached to billing, checkout: 2 pools.");
            see("2 pools · 2 replicas");
            assertThat(sources())
                    .extracting(SourceSpec::target)
                    .containsExactly("k8s://shop/deployment/billing", "k8s://shop/deployment/checkout");
            click("checkout");
            press(KeyCode.RIGHT);
            click(pod);
            see("In replica " + pod + " of checkout");
            screenshot("k8s-replicas");
        }
    }

    @Test
    void aServerIsReachedThroughItsBastionAndLoadThenOffersAPool() throws IOException {
        try (TestSshd sshd = TestSshd.start()) {
            openWith(sshd.env());
            click("Connect a database");
            fill("URL", login.url());
            fill("User", login.user());
            fill("Password", login.password().reveal());
            fill("Via ssh bastion", "-oProxyCommand=x");
            see("An ssh host is written like ssh://");
            fill("Via ssh bastion", "jump");
            screenshot("server-via");
            click("Connect");
            untilNoSheet();

            assertThat(workbench().workspace().current().servers().getFirst().via())
                    .isEqualTo("ssh://jump");
            assertThat(sshd.logins()).isPositive();
            click("#go-load");
            see("Choose a database for the load");
            assertThat(visibleText())
                    .contains("Host a pool on a connected one…")
                    .doesNotContain("Connect a database");
        }
    }
}
