package shop;

import java.sql.Connection;
import javax.sql.DataSource;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ContextResource;

/** A real Tomcat, with no connector, and one data source as {@code server.xml} would declare it. */
final class TomcatResource {
    /** Returns where its connections lead. The application keeps no reference to the server or the pool. */
    static String open(String driver, String url, String user, String password, String folder) throws Exception {
        var tomcat = new Tomcat();
        tomcat.setBaseDir(folder);
        tomcat.enableNaming();
        var resource = new ContextResource();
        resource.setName("jdbc/orders");
        resource.setType(DataSource.class.getName());
        resource.setProperty("driverClassName", driver);
        resource.setProperty("url", url);
        resource.setProperty("username", user);
        resource.setProperty("password", password);
        resource.setProperty("maxTotal", "17");
        tomcat.getServer().getGlobalNamingResources().addResource(resource);
        tomcat.getHost();
        tomcat.start();
        var pool = (DataSource) tomcat.getServer().getGlobalNamingContext().lookup("jdbc/orders");
        try (Connection connection = pool.getConnection()) {
            return connection.getMetaData().getURL();
        }
    }
}
