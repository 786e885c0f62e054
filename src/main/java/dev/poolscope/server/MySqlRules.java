package dev.poolscope.server;

import static dev.poolscope.server.ErrorCause.FULL;
import static dev.poolscope.server.ErrorCause.UNKNOWN_DATABASE;
import static dev.poolscope.server.ErrorCause.WRONG_PASSWORD;

/** The URLs, quoting and errors of MySQL and MariaDB. */
final class MySqlRules extends VendorRules {
    /** Only an attached application's pool can be on MySQL. */
    @Override
    ErrorCause classify(DriverError error) {
        return switch (error.code()) {
            case 1040, 1203, 1226 -> FULL;
            case 1045 -> WRONG_PASSWORD;
            case 1049 -> UNKNOWN_DATABASE;
            default -> error.byStateClass();
        };
    }
}
