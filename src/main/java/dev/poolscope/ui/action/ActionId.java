package dev.poolscope.ui.action;

/** Names the actions that buttons elsewhere in the window run. Other actions need no id. */
public enum ActionId {
    ATTACH,
    CAPTURE,
    CONNECT,
    CONNECT_FOR_LOAD,
    DEMO,
    FIND,
    IMPORT,
    LINK_SERVER,
    MANY_POOLS,
    NEW_POOL,
    OPEN_WORKSPACE,
    REVERT_LAST,
    SERVERS_AND_SOURCES,
    START_POOLS,
    STOP_CSV,
    TOGGLE_ACTIVITY
}
