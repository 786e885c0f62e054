package dev.poolscope.bench;

import java.awt.Component;
import java.awt.Container;
import java.awt.Frame;
import java.util.stream.Stream;
import javax.swing.JButton;
import javax.swing.Timer;

/** JConsole as it comes, with its question about a plain local connection answered. */
public final class UnattendedJConsole {
    private UnattendedJConsole() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class.forName("sun.tools.jconsole.JConsole")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
        new Timer(300, tick -> {
                    for (Frame frame : Frame.getFrames()) {

                        if (answer(frame)) {
                            ((Timer) tick.getSource()).stop();
                            System.out.println("ready");
                        }
                    }
                })
                .start();
    }

    private static boolean answer(Component component) {
        if (component instanceof JButton button
                && String.valueOf(button.getText()).startsWith("Insecure")) {
            button.doClick();
            return true;
        }
        return component instanceof Container parent
                && Stream.of(parent.getComponents()).anyMatch(UnattendedJConsole::answer);
    }
}
