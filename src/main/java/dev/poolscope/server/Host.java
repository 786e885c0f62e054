package dev.poolscope.server;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host and port as a URL names them. The name is in lower case, and an IPv6 address has no brackets. */
public record Host(String name, int port) {
    private static final Pattern NAME_AND_PORT = Pattern.compile("(?s)(.*?)(?::(\\d{1,9}))?");
    private static final Set<String> LOOPBACK = Set.of("localhost", "::1", "0:0:0:0:0:0:0:1");

    public Host {
        name = name.isBlank()
                ? "localhost"
                : name.strip().replaceAll("^\\[|]$", "").toLowerCase(Locale.ROOT);
    }

    /** Reads {@code db1:5432,db2}. */
    public static List<Host> listOf(String text, int defaultPort) {
        return Stream.of(text.replaceFirst("(?<!,),++$", "").split(",", -1))
                .map(NAME_AND_PORT::matcher)
                .filter(Matcher::matches)
                .map(host ->
                        new Host(host.group(1), host.group(2) == null ? defaultPort : Integer.parseInt(host.group(2))))
                .toList();
    }

    /** With one spelling for this machine, so that hosts can be compared. */
    public Host canonical() {
        return LOOPBACK.contains(name) ? new Host("127.0.0.1", port) : this;
    }

    /** As {@link #canonical}, for an address that is used on that machine; null is this one. */
    public Host seenFrom(@Nullable String machine) {
        return machine != null && isLoopback() ? new Host(machine, port) : canonical();
    }

    public boolean isLoopback() {
        return canonical().name.matches("127(\\.\\d+){3}");
    }

    @Override
    public String toString() {
        return (name.contains(":") ? "[" + name + "]" : name) + (port == 0 ? "" : ":" + port);
    }
}
