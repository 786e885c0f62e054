package dev.poolscope.source.host;

import java.util.List;
import java.util.Map;

/** This machine, as this user. */
final class LocalMachine extends Machine {
    private final Map<String, String> env;

    LocalMachine(Map<String, String> env) {
        this.env = env;
    }

    @Override
    public String label() {
        return "this machine";
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    HostProcess launch(List<String> command) {
        return new Tool(command.getFirst(), env).start(label(), command.subList(1, command.size()));
    }
}
