package dev.poolscope.load.script;

import dev.poolscope.util.BadInputException;
import dev.poolscope.util.SqlMask;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a script into SQL commands and backslash commands. */
final class CommandReader {
    private static final Pattern META = Pattern.compile("(?s)\\\\(\\w*+)(.*)");

    private final String text;
    private int at;
    private int line = 1;
    private int counted;

    sealed interface Command {}

    /** SQL, in the parts that {@code \;} joined. */
    record Sql(List<String> parts) implements Command {}

    record Meta(String name, String arguments) implements Command {}

    CommandReader(String text) {
        this.text = (text.startsWith("\uFEFF") ? text.substring(1) : text)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** The line on which the latest command starts. */
    int line() {
        return line;
    }

    /** Null at the end of the script. */
    @Nullable
    Command next() {
        while (at < text.length()) {
            for (; counted < at; counted++) {
                line += text.charAt(counted) == '\n' ? 1 : 0;
            }
            char first = text.charAt(at);
            int comment = SqlMask.endOfComment(text, at);
            if (Character.isWhitespace(first) || Character.isSpaceChar(first) || first == ';') {
                at++;
            } else if (comment > at && !text.startsWith("/*+", at)) {
                at = comment;
            } else {
                return first == '\\' && !text.startsWith("\\;", at) ? meta() : sql();
            }
        }
        return null;
    }

    private Meta meta() {
        int end = text.indexOf('\n', at);
        while (end > 0 && text.charAt(end - 1) == '\\') {
            end = text.indexOf('\n', end + 1);
        }
        end = end < 0 ? text.length() : end;
        Matcher command = META.matcher(text.substring(at, end).replace("\\\n", " "));
        at = end;
        if (!command.matches()) {
            throw new BadInputException("a backslash stands without a command.");
        }
        return new Meta(
                command.group(1).toLowerCase(Locale.ROOT), command.group(2).strip());
    }

    private Sql sql() {
        List<String> parts = new ArrayList<>();
        int start = at;
        int parentheses = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            if (text.startsWith("\\;", at)) {
                parts.add(text.substring(start, at));
                at += 2;
                start = at;
            } else if (c == '\\' || (c == ';' && parentheses <= 0)) {
                break;
            } else if (c == '\0') {
                throw new BadInputException("the script holds a NUL character; save it as UTF-8.");
            } else {
                parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
                at = Math.max(at + 1, Math.max(SqlMask.endOfComment(text, at), SqlMask.endOfQuoted(text, at)));
            }
        }
        if (parentheses > 0) {
            throw new BadInputException("a parenthesis is opened and never closed.");
        }
        parts.add(text.substring(start, at).stripTrailing());
        return new Sql(parts);
    }
}
