package dev.poolscope.agent.probe;

/** Methods of one class of a library, and what the agent wants of them. */
public final class Probe {
    enum Kind {
        BORROW,
        RETURN,
        START,
        LEND,
        READS_PAST_TAPS,
        RETURNS_PAST_TAP
    }

    private static final int ANY = -1;

    final Kind kind;
    final String type;
    private final String methods;
    private final int parameters;

    /** {@code methods} are alternatives, separated by spaces. At least one must exist. */
    private Probe(Kind kind, String type, String methods, int parameters) {
        this.kind = kind;
        this.type = type;
        this.methods = " " + methods + " ";
        this.parameters = parameters;
    }

    /** A method of the pool that lasts as long as a borrow's wait. Only the outermost of nested calls counts. */
    public static Probe borrow(String type, String methods) {
        return new Probe(Kind.BORROW, type, methods, ANY);
    }

    /** A void method of the pool that takes a connection back, given as its first argument. */
    public static Probe giveBack(String type, String methods) {
        return new Probe(Kind.RETURN, type, methods, ANY);
    }

    /** A method that a new pool runs before its first borrow, so that it is found while it is still idle. */
    public static Probe start(String type, String methods) {
        return new Probe(Kind.START, type, methods, ANY);
    }

    /**
     * For a library that does not list its borrowed entries: a method of the entry that each borrow calls. It shows the
     * entry of a caller who has waited since before the attach, and so is still in the unpatched borrow method.
     */
    public static Probe lend(String type, String methods) {
        return new Probe(Kind.LEND, type, methods, ANY);
    }

    /** During a capture, these methods see the driver's object in each field or result that holds a tap. */
    public static Probe readsPastTaps(String type, String methods) {
        return new Probe(Kind.READS_PAST_TAPS, type, methods, ANY);
    }

    /** During a capture, these methods return the driver's connection where they would return its tap. */
    public static Probe returnsPastTap(String type, String methods) {
        return new Probe(Kind.RETURNS_PAST_TAP, type, methods, ANY);
    }

    /** Leaves out the overloads with another number of parameters. */
    public Probe withParameters(int count) {
        return new Probe(kind, type, methods.trim(), count);
    }

    boolean matches(String method, int count) {
        return methods.contains(" " + method + " ") && (parameters == ANY || parameters == count);
    }

    @Override
    public String toString() {
        return type.substring(type.lastIndexOf('.') + 1) + "." + methods.trim();
    }
}
