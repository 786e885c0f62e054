/** The short-lived JVM that loads the agent on another host. None of this runs in the application. */
package dev.poolscope.agent.attach;
