package dev.poolscope.agent.core;

/** What some pools cannot do safely. */
public enum PoolAction {
    RESIZE,
    FORCE_CLOSE,
    SOFT_EVICT,
    CAPTURE
}
