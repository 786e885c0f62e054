/** Oracle UCP. */
package dev.poolscope.agent.ucp;
