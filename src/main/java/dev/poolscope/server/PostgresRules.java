package dev.poolscope.server;

import static dev.poolscope.server.ErrorCause.BAD_SETTING;
import static dev.poolscope.server.ErrorCause.CERTIFICATE_OF_OTHER_HOST;
import static dev.poolscope.server.ErrorCause.CONNECTION_LOST;
import static dev.poolscope.server.ErrorCause.FULL;
import static dev.poolscope.server.ErrorCause.LOGIN_REFUSED;
import static dev.poolscope.server.ErrorCause.NAMED_STATEMENT;
import static dev.poolscope.server.ErrorCause.NOT_READY;
import static dev.poolscope.server.ErrorCause.NO_PRIVILEGE;
import static dev.poolscope.server.ErrorCause.SESSION_ENDED;
import static dev.poolscope.server.ErrorCause.UNKNOWN_DATABASE;
import static dev.poolscope.server.ErrorCause.UNUSABLE;
import static dev.poolscope.server.ErrorCause.USER_NOT_ADMITTED;
import static dev.poolscope.server.ErrorCause.WRONG_PASSWORD;

import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** pgjdbc's URLs, and the errors of PostgreSQL and PgBouncer. */
final class PostgresRules extends VendorRules {
    @Override
    JdbcUrl read(Vendor vendor, UrlLogin login, String rest) {
        Matcher parts = HOSTS_AND_PATH.matcher(rest);
        if (!parts.matches()) {
            return new JdbcUrl(login, vendor, List.of(), null, rest.split("[?;]", 2)[0]);
        }
        List<Host> hosts = Host.listOf(parts.group(1) == null ? "" : parts.group(1), vendor.defaultPort());
        return withParameters(login, hosts, decoded(parts.group(2)));
    }

    /** pgjdbc lets parameters win over the address, and takes the user's name for a database that is not named. */
    private static JdbcUrl withParameters(UrlLogin login, List<Host> written, String path) {
        List<String> names = parameter(login, "PGHOST|(?i:host)")
                .map(all -> List.of(all.split(",", -1)))
                .orElse(written.stream().map(Host::name).toList());
        List<Integer> ports = parameter(login, "PGPORT|(?i:port)")
                .map(all -> Stream.of(all.split(",", -1)).map(VendorRules::port).toList())
                .orElse(written.stream().map(Host::port).toList());
        List<Host> hosts = IntStream.range(0, names.size())
                .mapToObj(i -> new Host(names.get(i), ports.get(Math.min(i, ports.size() - 1))))
                .toList();
        String database = parameter(login, "PGDBNAME|(?i:dbname)").orElse(path);
        return new JdbcUrl(login, Vendor.POSTGRESQL, hosts, database.isEmpty() ? login.user() : database, "");
    }

    @Override
    ErrorCause classify(DriverError error) {
        return switch (error.sqlState()) {
            case "28P01" -> WRONG_PASSWORD;
            case "28000" -> error.says("pg_hba.conf", "not permitted") ? USER_NOT_ADMITTED : LOGIN_REFUSED;
            case "53300" -> FULL;
            case "3D000" -> UNKNOWN_DATABASE;
            case "3F000", "22023" -> BAD_SETTING;
            case "42501" -> NO_PRIVILEGE;
            case "42P05", "26000" -> NAMED_STATEMENT;
            case "57P03" -> NOT_READY;
            case "57P01", "57P02", "57P05", "25P03", "25P04" -> SESSION_ENDED;
            case "08003" -> CONNECTION_LOST;
            default ->
                error.sqlState().startsWith("08")
                        ? error.network().orElseGet(() -> byWording(error))
                        : error.byStateClass();
        };
    }

    /** PgBouncer and pgjdbc put many causes under one state. */
    private static ErrorCause byWording(DriverError error) {
        if (error.says("authentication failed", "no such user")) {
            return WRONG_PASSWORD;
        } else if (error.says("no more connections allowed", "client connections exceeded", "query_wait_timeout")) {
            return FULL;
        } else if (error.says("admin access needed", ": not allowed")) {
            return NO_PRIVILEGE;
        } else if (error.says("no such database")) {
            return UNKNOWN_DATABASE;
        } else if (error.says("cannot connect to server", "server login has been failing", "shutting down")) {
            return NOT_READY;
        } else if (error.says("server conn crashed")) {
            return CONNECTION_LOST;
        } else if (error.says("HostnameVerifier")) {
            return CERTIFICATE_OF_OTHER_HOST;
        }
        // The driver translates its own messages, so a missing password goes by the state.
        return error.tls().orElse(error.sqlState().equals("08004") && !error.says("GSS") ? LOGIN_REFUSED : UNUSABLE);
    }
}
