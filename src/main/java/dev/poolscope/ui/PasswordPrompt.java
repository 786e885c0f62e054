package dev.poolscope.ui;

import dev.poolscope.ui.forms.ServerForm;
import dev.poolscope.ui.kit.Dialogs;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Fx;
import dev.poolscope.ui.kit.Notices;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.util.Secret;
import dev.poolscope.workspace.Prompt;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.CheckBox;
import javafx.scene.control.PasswordField;

/** Asks for a password, or puts ssh's question, in a sheet, while the thread that needs it waits. */
final class PasswordPrompt implements Prompt {
    private final Dialogs dialogs;
    private final Notices notices;
    private boolean declining;

    PasswordPrompt(Dialogs dialogs, Notices notices) {
        this.notices = notices;
        this.dialogs = dialogs;
    }

    @Override
    public Optional<Answer> ask(Question question) {
        return await(answer -> sheet(question, answer));
    }

    @Override
    public Optional<Secret> askSsh(SshQuestion question) {
        return await(answer -> question.kind() == SshQuestion.Kind.CONFIRM
                ? hostKeySheet(question, answer)
                : passphraseSheet(question, answer));
    }

    private <T> Optional<T> await(Function<Consumer<T>, Sheet> sheet) {
        var answer = new CompletableFuture<Optional<T>>();
        Fx.later(() -> {
            if (declining) {
                answer.complete(Optional.empty());
            } else {
                dialogs.show(sheet.apply(given -> answer.complete(Optional.of(given)))
                        .onClosed(() -> answer.complete(Optional.empty())));
            }
        });
        return answer.join();
    }

    @Override
    public void keychainFailed() {
        Fx.later(() -> notices.show(Tone.WARNING, ServerForm.NO_KEYCHAIN));
    }

    /** From now on nobody is there to answer. */
    void decline() {
        declining = true;
    }

    private static Sheet sheet(Question question, Consumer<Answer> answer) {
        var password = new Field<>("Password", new PasswordField(), Secret::new);
        var keep = new CheckBox("Keep it in the system's keychain");
        var sheet = new Sheet("Password needed", Ui.column(Ui.paragraph(question.text()), password, keep))
                .confirm("Log in", password.input().textProperty().isNotEmpty(), it -> {
                    answer.accept(new Answer(password.value(), keep.isSelected()));
                    it.close();
                });
        if (question.refused()) {
            sheet.banner()
                    .show(Tone.WARNING, "The last password was refused. Too many wrong ones can lock the account.");
        }
        return sheet;
    }

    private static Sheet passphraseSheet(SshQuestion question, Consumer<Secret> answer) {
        var secret = new Field<>("Answer", new PasswordField(), Secret::new)
                .help("It goes to ssh, and is kept in memory only, so that a broken link comes back by itself.");
        var sheet = new Sheet(
                        "Log in to " + question.destination(),
                        Ui.column(Ui.paragraph(question.text().strip()), secret))
                .width(580)
                .confirm("Log in", secret.input().textProperty().isNotEmpty(), it -> {
                    answer.accept(secret.value());
                    it.close();
                });
        if (question.refused()) {
            sheet.banner().show(Tone.WARNING, "The last answer was refused.");
        }
        return sheet;
    }

    private static Sheet hostKeySheet(SshQuestion question, Consumer<Secret> answer) {
        var content = Ui.column(
                Ui.styled(Ui.paragraph(question.text().strip()), "mono"),
                Ui.wrapped(
                        Ui.muted("Compare a fingerprint with the one that the host's administrator gives you. Once you"
                                + " accept it, ssh adds the key to your known hosts.")));
        return new Sheet("Connect to " + question.destination() + "?", content)
                .width(720)
                .confirm("Accept", it -> {
                    answer.accept(new Secret("yes"));
                    it.close();
                })
                .deliberate();
    }
}
