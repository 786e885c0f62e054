package dev.poolscope.server;

import java.util.List;

/** The URLs, quoting and errors of MySQL and MariaDB, whichever of the two drivers is used. */
final class MySqlRules extends VendorRules {
    @Override
    JdbcUrl read(Vendor vendor, UrlLogin login, String rest) {
        UrlLogin safe = login.scrubbed();
        List<Host> hosts = MySqlUrl.addresses(safe.url()).stream()
                .map(MySqlUrl.Address::host)
                .toList();
        if (hosts.isEmpty()) {
            return super.read(vendor, login, rest);
        }
        String database = parameter(safe, "(?i)database|dbname")
                .orElse(decoded(MySqlUrl.path(safe.url()).split("[?;]", 2)[0].replaceFirst("^/", "")));
        return new JdbcUrl(safe, vendor, hosts, database.isEmpty() ? null : database, "");
    }

    @Override
    String aboutUnknownBlockers() {
        return "To see holders, let the monitor read performance_schema, or on MariaDB INSTALL SONAME 'metadata_lock_info'.";
    }

    @Override
    String standardQuoting(String sql) {
        return MySqlText.standardQuoting(sql);
    }

    @Override
    ErrorCause classify(DriverError error) {
        return switch (error.code()) {
            case 1040, 1203 -> ErrorCause.FULL;
            // The same number serves an account's hourly limits on statements.
            case 1226 -> error.says("connections") ? ErrorCause.FULL : ErrorCause.OTHER;
            case 1045 -> ErrorCause.WRONG_PASSWORD;
            case 1698, 1820, 1862, 3118, 3955, 4151 -> ErrorCause.LOGIN_REFUSED;
            case 1129, 1130 -> ErrorCause.HOST_NOT_ADMITTED;
            case 1044, 1095, 1142, 1143, 1227, 1370 -> ErrorCause.NO_PRIVILEGE;
            case 1049 -> ErrorCause.UNKNOWN_DATABASE;
            case 1047, 1053, 3032 -> ErrorCause.NOT_READY;
            case 1927, 4031 -> ErrorCause.SESSION_ENDED;
            case 3159 -> ErrorCause.TLS_MISMATCH;
            case 1792, 1836 -> ErrorCause.WRITE_WHILE_READ_ONLY;
            case 1290 -> error.says("read-only") ? ErrorCause.WRITE_WHILE_READ_ONLY : ErrorCause.OTHER;
            default -> error.code() > 0 || error.network().isPresent() ? error.byStateClass() : ofDriver(error);
        };
    }

    /** The drivers' own errors have no number. */
    private static ErrorCause ofDriver(DriverError error) {
        if (error.sqlState().equals("3F000")) {
            return ErrorCause.BAD_SETTING;
        } else if (error.says("hostname verification failed")) {
            return ErrorCause.CERTIFICATE_OF_OTHER_HOST;
        } else if (error.says("Self signed certificates", "certificates are not explicitly passed")) {
            return ErrorCause.UNTRUSTED_CERTIFICATE;
        } else if (error.says("ssl not enabled", "RSA public key", "Public Key Retrieval")) {
            return ErrorCause.TLS_MISMATCH;
        }
        return error.tls().orElseGet(error::byStateClass);
    }
}
