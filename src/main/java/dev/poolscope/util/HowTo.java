package dev.poolscope.util;

/** The steps that advice may ask for and that differ by {@link Surface}. No other advice names a screen or an option. */
public enum HowTo {
    NAME_SERVER("link its server under Servers and sources", "give --server JDBC_URL"),
    ATTACH_POOLER("attach PgBouncer's console as a source", "give --pooler pgbouncer://user@host:port"),
    NAME_CONFIG("set the source's config in the workspace file", "give --config FILE"),
    ESTIMATE_SIZE("open Sizing", "run advise");

    private final String inWindow;
    private final String onCommandLine;

    HowTo(String inWindow, String onCommandLine) {
        this.inWindow = inWindow;
        this.onCommandLine = onCommandLine;
    }

    /** An imperative clause in lower case. */
    public String on(Surface surface) {
        return surface == Surface.WINDOW ? inWindow : onCommandLine;
    }
}
