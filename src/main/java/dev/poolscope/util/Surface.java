package dev.poolscope.util;

/** Where the user reads advice. */
public enum Surface {
    WINDOW,
    COMMAND_LINE
}
