package dev.poolscope.agent.core;

/** What some pools cannot do safely. */
public enum PoolFeature {
    RESIZE,
    FORCE_CLOSE,
    SOFT_EVICT,
    CAPTURE
}
