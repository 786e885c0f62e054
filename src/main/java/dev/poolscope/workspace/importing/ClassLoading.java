package dev.poolscope.workspace.importing;

import dev.poolscope.server.JdbcUrl;
import dev.poolscope.server.Vendor;
import dev.poolscope.workspace.Spelling;
import java.util.Locale;
import java.util.regex.Pattern;

/** Recognises driver properties that make a driver load a class, run a script or read or write a file. */
final class ClassLoading {
    private static final Pattern KEY = Pattern.compile(
            "factory|class|callback|verifier|plugin|interceptor|listener|serializ|provider|handler|engine|localinfile|credentialtype|initsql|loggerfile|configfile|^init$|^datatype|^builtinalias");

    private ClassLoading() {}

    /** H2 runs its settings as SQL, so a semicolon in any of them starts another statement. */
    static boolean isRisky(String url, String key, String value) {
        return KEY.matcher(Spelling.fold(key)).find() || (mayRunSettings(url) && (key + value).contains(";"));
    }

    /** An unknown driver may turn out to be H2. */
    private static boolean mayRunSettings(String url) {
        Vendor vendor = JdbcUrl.observed(url).map(JdbcUrl::vendor).orElse(Vendor.OTHER);
        return vendor == Vendor.OTHER || vendor.has(Vendor.Trait.RUNS_SETTINGS_AS_SQL);
    }

    /** Oracle fetches all its properties from such an address. */
    static boolean isRisky(String url) {
        return url.toLowerCase(Locale.ROOT).matches("(?s)jdbc:oracle:[^@]*@config-.*");
    }
}
