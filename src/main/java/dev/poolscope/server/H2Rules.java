package dev.poolscope.server;

import static dev.poolscope.server.ErrorCause.BAD_SETTING;
import static dev.poolscope.server.ErrorCause.CONNECTION_LOST;
import static dev.poolscope.server.ErrorCause.NO_PRIVILEGE;
import static dev.poolscope.server.ErrorCause.WRITE_WHILE_READ_ONLY;
import static dev.poolscope.server.ErrorCause.WRONG_PASSWORD;

import java.util.List;
import java.util.Locale;

/** H2's URLs, user names and errors. */
final class H2Rules extends VendorRules {
    @Override
    JdbcUrl read(Vendor vendor, UrlLogin login, String rest) {
        return new JdbcUrl(login, vendor, List.of(), null, rest.split(";", 2)[0]);
    }

    @Override
    String userName(String typed) {
        return typed.toUpperCase(Locale.ROOT);
    }

    /** The numbers are those of {@code org.h2.api.ErrorCode}. */
    @Override
    ErrorCause classify(DriverError error) {
        return switch (error.code()) {
            case 28000 -> WRONG_PASSWORD;
            case 90040, 90096 -> NO_PRIVILEGE;
            case 90007, 90098, 90121 -> CONNECTION_LOST;
            case 90011, 90046, 90079, 90113, 90146, 90149 -> BAD_SETTING;
            case 90097 -> WRITE_WHILE_READ_ONLY;
            default -> error.byStateClass();
        };
    }
}
