package dev.poolscope.server;

import static dev.poolscope.server.ErrorCause.BAD_SETTING;
import static dev.poolscope.server.ErrorCause.CLOSED_AT_LOGIN;
import static dev.poolscope.server.ErrorCause.CONNECTION_LOST;
import static dev.poolscope.server.ErrorCause.FULL;
import static dev.poolscope.server.ErrorCause.HOST_NOT_ADMITTED;
import static dev.poolscope.server.ErrorCause.LOGIN_REFUSED;
import static dev.poolscope.server.ErrorCause.NOT_ANSWERING;
import static dev.poolscope.server.ErrorCause.NOT_LISTENING;
import static dev.poolscope.server.ErrorCause.NOT_READY;
import static dev.poolscope.server.ErrorCause.NO_CREATE_SESSION;
import static dev.poolscope.server.ErrorCause.NO_PRIVILEGE;
import static dev.poolscope.server.ErrorCause.SESSION_ENDED;
import static dev.poolscope.server.ErrorCause.UNKNOWN_HOST;
import static dev.poolscope.server.ErrorCause.UNKNOWN_SERVICE;
import static dev.poolscope.server.ErrorCause.WRITE_WHILE_READ_ONLY;
import static dev.poolscope.server.ErrorCause.WRONG_PASSWORD;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Oracle's URLs, user names and errors. */
final class OracleRules extends VendorRules {
    private static final Pattern DESCRIPTOR_PART =
            Pattern.compile("\\(\\s*(address|host|port|service_name|sid)\\s*=\\s*([^()\\s]*)");
    private static final Pattern HOST_PORT_SID = Pattern.compile("(.*:\\d+):([^/:]+)");
    private static final Pattern ORACLE_CODE = Pattern.compile("(?m)^ORA-(\\d{5}):");
    /** Recursive SQL, auditing, a trigger, a PL/SQL line and a parallel server say only where the next error arose. */
    private static final Set<Integer> ORACLE_WRAPPERS = Set.of(604, 2002, 4088, 6512, 12801);

    @Override
    JdbcUrl read(Vendor vendor, UrlLogin login, String rest) {
        String written = rest.substring(rest.indexOf('@') + 1).split("\\?", 2)[0];
        String target = written.strip().toLowerCase(Locale.ROOT);
        int port = Vendor.ORACLE.defaultPort();
        if (target.startsWith("(")) {
            return descriptor(login, target, port);
        } else if (!target.contains("/") && !target.contains(":")) {
            return new JdbcUrl(login, Vendor.ORACLE, List.of(), null, target);
        }
        String easyConnect = target.replaceFirst("^(?:tcps?:)?//", "");
        Matcher sid = HOST_PORT_SID.matcher(easyConnect);
        String[] halves = sid.matches() ? new String[] {sid.group(1), sid.group(2)} : easyConnect.split("/", 2);
        return new JdbcUrl(
                login, Vendor.ORACLE, Host.listOf(halves[0], port), null, halves.length == 2 ? halves[1] : "");
    }

    private static JdbcUrl descriptor(UrlLogin login, String target, int defaultPort) {
        var hosts = new ArrayList<Host>();
        String service = "";
        String host = null;
        int port = defaultPort;
        for (Matcher part = DESCRIPTOR_PART.matcher(target + "(address="); part.find(); ) {
            String value = part.group(2);
            switch (part.group(1)) {
                case "host" -> host = value;
                case "port" -> port = port(value);
                case "address" -> {
                    if (host != null) {
                        hosts.add(new Host(host, port));
                    }
                    host = null;
                    port = defaultPort;
                }
                default -> service = value;
            }
        }
        return new JdbcUrl(login, Vendor.ORACLE, List.copyOf(hosts), null, service);
    }

    @Override
    String beforeHost() {
        return ":@//";
    }

    @Override
    String pathOf(String service) {
        return service;
    }

    @Override
    String userName(String typed) {
        // A proxy login, "proxy[client]", gets the client's session.
        String name = typed.strip().replaceFirst("(?s)^[^\\[]*\\[(.+)]$", "$1");
        boolean quoted = name.length() > 1 && name.startsWith("\"") && name.endsWith("\"");
        return quoted ? name.substring(1, name.length() - 1) : name.toUpperCase(Locale.ROOT);
    }

    static boolean isOracles(DriverError error) {
        return ORACLE_CODE.matcher(error.message()).lookingAt();
    }

    static boolean isWrapper(String line) {
        Matcher code = ORACLE_CODE.matcher(line);
        return code.lookingAt() && ORACLE_WRAPPERS.contains(Integer.parseInt(code.group(1)));
    }

    /** By code, since Oracle's SQL states say little. */
    @Override
    ErrorCause classify(DriverError error) {
        return switch (oracleCode(error)) {
            case 1017, 1005, 17433, 17443 -> WRONG_PASSWORD;
            case 28000, 28001 -> LOGIN_REFUSED;
            case 1045 -> NO_CREATE_SESSION;
            case 942, 1031, 41900 -> NO_PRIVILEGE;
            case 12506 -> HOST_NOT_ADMITTED;
            case 18, 20, 2391, 12516, 12519, 12520 -> FULL;
            case 12537 -> error.causedBy("java.net.SocketTimeoutException") ? NOT_ANSWERING : CLOSED_AT_LOGIN;
            case 12541 -> NOT_LISTENING;
            case 12170, 18714, 18730 -> NOT_ANSWERING;
            case 1033, 1034, 1035, 1089, 1090, 1109, 12518, 12526, 12527, 12528 -> NOT_READY;
            case 28, 31, 1012, 2396, 2399 -> SESSION_ENDED;
            case 3113, 3114, 3135, 17008, 17410, 17800 ->
                error.causedBy("java.net.SocketTimeoutException") ? NOT_ANSWERING : CONNECTION_LOST;
            case 17002 -> error.network().or(error::tls).orElse(CONNECTION_LOST);
            case 17868, 12262 -> UNKNOWN_HOST;
            case 12505, 12514, 12521 -> UNKNOWN_SERVICE;
            case 1435, 12154, 12261, 12263, 17067, 17865, 17957, 18951, 18952 -> BAD_SETTING;
            case 1456, 16000 -> WRITE_WHILE_READ_ONLY;
            default -> error.network().or(error::tls).orElseGet(error::byStateClass);
        };
    }

    private static int oracleCode(DriverError error) {
        if (error.code() != 0 && !ORACLE_WRAPPERS.contains(error.code())) {
            return error.code();
        }
        return ORACLE_CODE
                .matcher(error.message())
                .results()
                .map(code -> Integer.parseInt(code.group(1)))
                .filter(code -> !ORACLE_WRAPPERS.contains(code))
                .findFirst()
                .orElse(error.code());
    }
}
