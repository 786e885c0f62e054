package dev.poolscope.agent.probe;

/** What patched code reports. Its ordinal is the index of its handler in the bridge. */
enum Event {
    /** Gets the pool. Returns a token for the two events that follow, or null. */
    BORROW,
    /** Gets the token and the result. */
    BORROWED,
    /** Gets the token and the exception. */
    FAILED,
    /** Gets the pool and the argument. Returns {@link Boolean#FALSE} to skip the method, or else a token or null. */
    RETURN,
    /** Gets that token, however the method ends. */
    RETURNED,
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
