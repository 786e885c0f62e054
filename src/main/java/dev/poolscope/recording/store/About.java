package dev.poolscope.recording.store;

/** What a recording says of itself, in the table of that name. {@link Retention} keeps its limits there too. */
enum About {
    /** The file's own name while its folder's retention may delete it, so renaming a recording keeps it. */
    AUTOMATIC("automatic"),
    SAVED("saved"),
    /** Present once connection time or sessions have had a statement. */
    PACKED_SQL("packed_sql"),
    /** The packages that the user called the application's, with spaces between them. */
    PACKAGES("application_packages");

    private final String key;

    About(String key) {
        this.key = key;
    }

    /** Empty if it is not there. */
    String in(Database database) {
        return String.join("", database.list("SELECT value FROM about WHERE key = ?", row -> row.getString(1), key));
    }

    void set(Database database, String value) {
        database.run("INSERT OR REPLACE INTO about VALUES (?, ?)", key, value);
    }

    void remove(Database database) {
        database.run("DELETE FROM about WHERE key = ?", key);
    }
}
