package dev.poolscope.workspace;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.status.NopStatusListener;
import ch.qos.logback.core.util.Duration;
import ch.qos.logback.core.util.FileSize;
import dev.poolscope.util.Redaction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.MessageFormatter;

/** Logback finds this as a service. It logs to rotating files only, with secrets scrubbed; code starts faster than XML. */
public final class LogSetup extends ContextAwareBase implements Configurator {
    private static final int MAX_CAUSES = 20;
    private static final int OLD_FILES = 4;
    private static final FileSize FILE_SIZE = new FileSize(5 * FileSize.MB_COEFFICIENT);

    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        configure(logs, Folders.logs(), FILE_SIZE);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    static void configure(LoggerContext logs, Path folder, FileSize size) {
        // Without a listener, Logback prints its own troubles among a command's results.
        logs.getStatusManager().add(new NopStatusListener());
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setLayout(new ScrubbedLines());
        encoder.setCharset(StandardCharsets.UTF_8);

        var appender = new RollingFileAppender<ILoggingEvent>();
        appender.setContext(logs);
        appender.setFile(file(folder, 0).toString());
        appender.setEncoder(encoder);

        var rolling = new Numbered(folder);
        rolling.setContext(logs);
        rolling.setParent(appender);
        rolling.start();

        var trigger = new SizeBasedTriggeringPolicy<ILoggingEvent>();
        trigger.setContext(logs);
        trigger.setMaxFileSize(size);
        trigger.setCheckIncrement(Duration.buildByMilliseconds(0));
        trigger.start();

        appender.setRollingPolicy(rolling);
        appender.setTriggeringPolicy(trigger);
        appender.start();

        logs.getLogger("ROOT").setLevel(Level.WARN);
        logs.getLogger("ROOT").addAppender(appender);
        logs.getLogger("dev.poolscope").setLevel(Level.INFO);
        // It quotes malformed URLs, in which no pattern is sure to find the password.
        logs.getLogger("org.postgresql.Driver").setLevel(Level.OFF);
        // It logs every error that a server sends, with the values that it quotes.
        logs.getLogger("org.mariadb").setLevel(Level.OFF);
    }

    /** Logback's own policies read the folder as a pattern, and fail on a name with % in it. */
    private static final class Numbered extends RollingPolicyBase {
        private final Path folder;

        Numbered(Path folder) {
            this.folder = folder;
        }

        @Override
        public void rollover() {
            for (int age = OLD_FILES; age > 0; age--) {
                try {
                    if (Files.exists(file(folder, age - 1))) {
                        Files.move(file(folder, age - 1), file(folder, age), StandardCopyOption.REPLACE_EXISTING);
                    }
                } catch (IOException failure) {
                    addError("The log could not be rotated", failure);
                }
            }
        }

        @Override
        public String getActiveFileName() {
            return file(folder, 0).toString();
        }
    }

    private static Path file(Path folder, int age) {
        return folder.resolve(age == 0 ? "poolscope.log" : "poolscope." + age + ".log");
    }

    private static final class ScrubbedLines extends LayoutBase<ILoggingEvent> {
        @Override
        public String doLayout(ILoggingEvent event) {
            return Redaction.scrub(event.getInstant() + " " + event.getLevel() + " [" + event.getThreadName() + "] "
                    + event.getLoggerName() + ": " + message(event) + System.lineSeparator()
                    + stack(event.getThrowableProxy()));
        }

        /** HikariCP passes the pool's name first, and a server's words among the other texts. */
        private static String message(ILoggingEvent event) {
            Object[] arguments = event.getArgumentArray();
            if (arguments == null || !event.getLoggerName().equals("com.zaxxer.hikari.pool.PoolBase")) {
                return event.getFormattedMessage();
            }
            Object[] masked = arguments.clone();
            for (int i = 1; i < masked.length; i++) {
                masked[i] = masked[i] instanceof String ? "****" : masked[i];
            }
            return MessageFormatter.basicArrayFormat(event.getMessage(), masked);
        }

        /** A statement's error may quote its literals, and a wrapper repeats it, so such a chain loses its messages. */
        private static String stack(@Nullable IThrowableProxy proxy) {
            if (!(proxy instanceof ThrowableProxy thrown)) {
                return "";
            }
            List<Throwable> chain = Stream.iterate(thrown.getThrowable(), Objects::nonNull, Throwable::getCause)
                    .limit(MAX_CAUSES)
                    .toList();
            if (chain.stream().noneMatch(ScrubbedLines::isStatementError)) {
                return ThrowableProxyUtil.asString(proxy);
            }
            var text = new StringBuilder();
            for (Throwable cause : chain) {
                text.append(cause.getClass().getName());
                if (cause instanceof SQLException sql) {
                    text.append(": SQLSTATE " + sql.getSQLState() + ", code " + sql.getErrorCode());
                }
                text.append(System.lineSeparator());
                Stream.of(cause.getStackTrace())
                        .forEach(frame -> text.append("\tat " + frame + System.lineSeparator()));
            }
            return text.toString();
        }

        /** SQLSTATE class 08 is about the connection. */
        private static boolean isStatementError(Throwable failure) {
            return failure instanceof SQLException sql
                    && sql.getSQLState() != null
                    && !sql.getSQLState().startsWith("08");
        }
    }
}
