package dev.freshet.registry;

/** Where the home's server was last reached, for the links that commands print. */
public final class Address {
  public static final int DEFAULT_PORT = 8420;

  private final Database database;

  Address(Database database) {
    this.database = database;
  }

  /** With no slash at its end. */
  public String url() {
    return database.query("select url from address", row -> row.getString(1)).stream()
        .findFirst()
        .orElse("http://127.0.0.1:" + DEFAULT_PORT);
  }

  public void save(String url) {
    database.execute("replace into address (rowid, url) values (1, ?)", url);
  }
}
