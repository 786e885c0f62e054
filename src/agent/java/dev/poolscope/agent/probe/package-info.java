/** The shared way to meter a pool library that offers no hook: probes in its bytecode, removed again on detach. */
package dev.poolscope.agent.probe;
