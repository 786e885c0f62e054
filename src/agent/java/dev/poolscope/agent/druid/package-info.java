/** Druid. */
package dev.poolscope.agent.druid;
