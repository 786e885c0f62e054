/** Tomcat JDBC. */
package dev.poolscope.agent.tomcat;
