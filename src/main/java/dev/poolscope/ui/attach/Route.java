package dev.poolscope.ui.attach;

import dev.poolscope.change.Attaching;
import dev.poolscope.workspace.SourceSpec;
import java.util.List;
import javafx.beans.value.ObservableBooleanValue;
import javafx.scene.Node;
import org.jspecify.annotations.Nullable;

/** One tab of the attach dialog: a way to reach pools, and what it needs typed. */
interface Route {
    String title();

    Node view();

    /** Puts the keyboard where the user starts. */
    void focus();

    ObservableBooleanValue complete();

    /** Without a server, and with a blank name where the address gives one. */
    List<SourceSpec> sources();

    default Attaching.@Nullable Password password() {
        return null;
    }
}
