package dev.poolscope.util;

import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The dialects of CSV that Poolscope writes. */
public enum CsvStyle {
    /** RFC 4180: commas and a decimal point. */
    STANDARD(',', '.', "", "uuuu-MM-dd'T'HH:mm:ss.SSSxxx"),
    /**
     * Starts with the byte order mark by which spreadsheets recognise UTF-8. They take a time with an offset for text,
     * and show one with a fraction as minutes and seconds only.
     */
    SPREADSHEET(',', '.', "\uFEFF", "uuuu-MM-dd HH:mm:ss"),
    /** The same for a spreadsheet with a decimal comma. */
    SEMICOLON(';', ',', "\uFEFF", "uuuu-MM-dd HH:mm:ss");

    final char separator;
    final char decimalMark;
    final String preamble;
    final DateTimeFormatter time;

    CsvStyle(char separator, char decimalMark, String preamble, String timePattern) {
        this.time = DateTimeFormatter.ofPattern(timePattern, Locale.ROOT);
        this.separator = separator;
        this.decimalMark = decimalMark;
        this.preamble = preamble;
    }

    /** Semicolons are only ever for a spreadsheet. */
    public static CsvStyle of(boolean forSpreadsheet, boolean semicolons) {
        return semicolons ? SEMICOLON : forSpreadsheet ? SPREADSHEET : STANDARD;
    }
}
