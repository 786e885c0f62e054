/** Commons DBCP 2, and the copy of it in Tomcat. */
package dev.poolscope.agent.dbcp;
