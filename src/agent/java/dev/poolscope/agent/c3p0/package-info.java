/** c3p0. */
package dev.poolscope.agent.c3p0;
