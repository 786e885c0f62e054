package dev.poolscope.agent.probe;

/** What patched code reports. Its ordinal is the index of its handler in the bridge. */
enum Event {
    /** Gets the pool. Returns a token for the two events that follow, or null. */
    BORROW,
    /** Gets the token and the result. */
    BORROWED,
    /** Gets the token and the exception. */
    FAILED,
    /** Gets the pool and the argument. Returning {@link Boolean#FALSE} skips the rest of the method. */
    RETURN,
    START,
    /** Gets an entry that is being lent. */
    LEND,
    /** Gets a value that may be a tap, and returns the driver's object. */
    UNWRAP,
    /** The same for a method that only asks what is wrapped. */
    PEEK,
    /** The same for a connection's tap alone. */
    UNWRAP_CONNECTION
}
