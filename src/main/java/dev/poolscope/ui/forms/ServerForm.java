package dev.poolscope.ui.forms;

import dev.poolscope.change.Change;
import dev.poolscope.monitor.Servers;
import dev.poolscope.pool.PoolDefinition;
import dev.poolscope.pool.PoolSettings;
import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Login;
import dev.poolscope.server.ServerLimits;
import dev.poolscope.server.ServerState;
import dev.poolscope.server.UrlLogin;
import dev.poolscope.ui.kit.Field;
import dev.poolscope.ui.kit.Inputs;
import dev.poolscope.ui.kit.Sheet;
import dev.poolscope.ui.kit.Tone;
import dev.poolscope.ui.kit.Ui;
import dev.poolscope.ui.screen.ScreenContext;
import dev.poolscope.util.BadInputException;
import dev.poolscope.workspace.References;
import dev.poolscope.workspace.Secrets;
import dev.poolscope.workspace.ServerSpec;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.PasswordField;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Adds or edits a database server, and tests its login. */
public final class ServerForm {
    public static final String NO_KEYCHAIN =
            "No keychain is available, so the password is kept only until Poolscope closes.";

    private final ScreenContext context;
    private final Secrets secrets;
    private final Servers servers;
    private final boolean isNew;
    private final Field<String> url;
    private final Field<String> via;
    private final Field<String> name;
    private final Field<String> user;
    private final Field<String> password;
    private final Field<String> monitorUser;
    private final Field<String> monitorPassword;
    private final CheckBox keychain = new CheckBox("Keep the password in the system's keychain");
    private final PropertiesEditor properties;
    private final Sheet sheet;
    private Consumer<String> onSaved = _ -> {};

    private ServerForm(ScreenContext context, Secrets secrets, Servers servers, ServerSpec server, boolean isNew) {
        this.context = context;
        this.isNew = isNew;
        this.secrets = secrets;
        this.servers = servers;
        url = Field.of("URL", server.url(), ServerForm::checkedUrl)
                .prompt("postgresql://user@host:5432/database")
                .help("Fill in the fields above, or paste a postgresql:// or JDBC URL.");
        via = ViaField.of(server.via());
        name = Field.of("Name", server.name(), this::checkedName);
        name.setDisable(!isNew);
        user = Field.text("User", Objects.toString(server.user(), "")).prompt("If it is not in the URL");
        password = passwordField("Password", server.password())
                .help("Never saved in the workspace. ${NAME} reads a variable; empty tries the keychain and .pgpass.");
        monitorUser = Field.text("Monitor user", Objects.toString(server.monitorUser(), ""))
                .help("An optional login that sees and ends all sessions");
        monitorPassword = passwordField("Monitor password", server.monitorPassword());
        properties = new PropertiesEditor(server.driverProperties());
        VBox more = Ui.column(Ui.columns(monitorUser, monitorPassword), properties);
        Ui.show(more, server.monitorUser() != null || !server.driverProperties().isEmpty());
        Button unfold = Ui.styled(
                Ui.button("Monitor login, TLS and driver properties", () -> Ui.show(more, !more.isVisible())), "quiet");
        unfold.graphicProperty()
                .bind(more.visibleProperty().map(open -> Ui.icon(open ? Feather.CHEVRON_DOWN : Feather.CHEVRON_RIGHT)));
        var address = new AddressFields(url.input());
        var valid = Field.allValid(url, via, name).and(address.valid());
        Button test = Ui.button("Test", Feather.ZAP, this::test);
        test.disableProperty().bind(valid.not());
        sheet = new Sheet(
                        isNew ? "Connect a database" : "Edit server " + server.name(),
                        Ui.scroll(
                                Ui.column(address, url, password, Ui.columns(user, name, via), keychain, unfold, more)))
                .width(680)
                .startIn(url.input())
                .extra(test)
                .confirm(isNew ? "Connect" : "Save", valid, _ -> save());
        // The answer to a test is about the login as it was then.
        Stream.of(url, via, user, password, monitorUser, monitorPassword)
                .forEach(field -> field.input().textProperty().subscribe(sheet.banner()::hide));
    }

    /** Adds a server once its login works, then shows its sessions. */
    public static void connect(ScreenContext context, Secrets secrets, Servers servers) {
        add(context, secrets, servers, "main", context::showServer);
    }

    /** Adds a server with a stopped pool to run load through, and leaves the screen and the selection as they are. */
    public static void connectForLoad(ScreenContext context, Secrets secrets, Servers servers) {
        add(context, secrets, servers, "test", server -> {
            String pool =
                    PoolForm.unused("load", PoolForm.names(context.workspace().current()));
            context.apply(new Change.Create(new PoolDefinition(pool, server, PoolSettings.DEFAULTS)));
        });
    }

    private static void add(
            ScreenContext context, Secrets secrets, Servers servers, String name, Consumer<String> onAdded) {
        Set<String> taken = context.workspace().current().servers().stream()
                .map(ServerSpec::name)
                .collect(Collectors.toSet());
        var form =
                new ServerForm(context, secrets, servers, new ServerSpec(PoolForm.unused(name, taken), "", null), true);
        form.onSaved = onAdded;
        context.dialogs().show(form.sheet);
    }

    public static void edit(ScreenContext context, Secrets secrets, Servers servers, ServerSpec server) {
        context.dialogs().show(new ServerForm(context, secrets, servers, server, false).sheet);
    }

    private void test() {
        sheet.attempt(() -> {
            ServerSpec typed = typed();
            sheet.work(
                    () -> testLogin(typed),
                    state -> sheet.banner()
                            .show(state.missingGrant() == null ? Tone.GOOD : Tone.WARNING, describe(state)));
        });
    }

    private void save() {
        ServerSpec typed = typed();
        boolean keep = keychain.isSelected();
        sheet.work(
                () -> {
                    // A mistyped password must not replace one that works; other edits may be made offline.
                    if (isNew || isLiteral(typed.password()) || isLiteral(typed.monitorPassword())) {
                        testLogin(typed);
                    }
                    ServerSpec clean = secrets.adopt(typed);
                    context.changes().applyEdit(new Change.PutServer(clean));
                    return !keep || keepInKeychain(clean);
                },
                kept -> {
                    sheet.close();
                    if (!kept) {
                        context.notices().show(Tone.WARNING, NO_KEYCHAIN);
                    }
                    onSaved.accept(typed.name());
                });
    }

    /** Pools that use this login go on with the password that they had, whatever is tried here. */
    private ServerState testLogin(ServerSpec typed) {
        List<Login> inUse = context.workspace().current().servers().stream()
                .filter(server ->
                        server.url().equals(UrlLogin.split(typed.url()).url()))
                .flatMap(server -> Stream.of(secrets.login(server), secrets.monitorLogin(server)))
                .toList();
        try {
            return servers.test(secrets.adopt(typed));
        } finally {
            for (Login login : inUse) {
                if (login.password() != null) {
                    secrets.via(login.via()).remember(login.url(), login.user(), login.password(), false);
                }
            }
        }
    }

    private static boolean isLiteral(@Nullable String password) {
        return password != null && !References.isReference(password);
    }

    private boolean keepInKeychain(ServerSpec server) {
        return Stream.of(secrets.login(server), secrets.monitorLogin(server))
                .allMatch(login -> login.password() == null
                        || secrets.via(login.via()).remember(login.url(), login.user(), login.password(), true));
    }

    private ServerSpec typed() {
        return new ServerSpec(
                name.value(),
                url.value(),
                orNull(user),
                orNull(password),
                orNull(monitorUser),
                orNull(monitorPassword),
                properties.value(),
                orNull(via));
    }

    private String checkedName(String typed) {
        String text = Inputs.nonBlank("The name", typed);
        if (isNew && context.workspace().current().server(text).isPresent()) {
            throw new BadInputException("There is already a server named '" + text + "'.");
        }
        return text;
    }

    private static String checkedUrl(String typed) {
        String text = Inputs.nonBlank("The URL", typed);
        if (!JdbcUrl.namesDatabase(text) && !text.startsWith("${")) {
            throw new BadInputException(
                    "A URL starts with postgresql:// or jdbc:, as in postgresql://host:5432/database.");
        }
        UrlLogin _ = UrlLogin.split(text);
        return text;
    }

    private static String describe(ServerState state) {
        ServerLimits limits = state.limits();
        return "Connected to " + state.product() + "."
                + (limits == null
                        ? ""
                        : " " + state.sessions().size() + " of " + limits.usable() + " sessions are in use.")
                + (state.missingGrant() == null ? "" : " To see other users' sessions: " + state.missingGrant());
    }

    private static Field<String> passwordField(String label, @Nullable String reference) {
        var input = new PasswordField();
        input.setText(Objects.toString(reference, ""));
        return new Field<>(label, input, typed -> typed);
    }

    static @Nullable String orNull(Field<String> field) {
        return field.value().isEmpty() ? null : field.value();
    }
}
