/** Agroal. */
package dev.poolscope.agent.agroal;
