package dev.freshet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The source database. Every table in it has a bigint column named {@code id}. */
record Database(URI url, Path psql) {
  /** The name of a table that one scenario makes; closing it drops the table. */
  record ScratchTable(Database database, String name) implements AutoCloseable {
    @Override
    public void close() throws SQLException {
      database.execute("drop table if exists " + name);
    }
  }

  ScratchTable scratchTable(String prefix) {
    return new ScratchTable(this, prefix + "_" + System.currentTimeMillis());
  }

  /** A JDBC URL with the credentials in it. */
  String jdbcUrl() {
    return "jdbc:postgresql://%s%s?user=%s%s"
        .formatted(
            url.getRawAuthority().substring(url.getRawUserInfo().length() + 1),
            url.getRawPath(),
            url.getRawUserInfo()
                .replace("+", "%2B")
                .replace("&", "%26")
                .replaceFirst(":", "&password="),
            url.getRawQuery() == null ? "" : "&" + url.getRawQuery());
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl());
  }

  String version() throws SQLException {
    try (Connection connection = connect()) {
      return connection.getMetaData().getDatabaseProductVersion();
    }
  }

  /** Returns the number of rows that the statement changed. */
  long execute(String sql) throws SQLException {
    return table("").execute(sql);
  }

  SourceTable table(String name) {
    return new SourceTable(url.toString(), jdbcUrl(), name);
  }

  long number(String sql) throws SQLException {
    return Long.parseLong(text(sql));
  }

  String text(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }

  long rows(String table) throws SQLException {
    return number("select count(*) from " + table);
  }

  long lastId(String table) throws SQLException {
    return table(table).lastId();
  }

  /**
   * Makes a table, with all of its rows or none, from tab-separated rows. They are given ids from 1
   * up.
   */
  void create(String table, String columns, Stream<String> rows) throws IOException, SQLException {
    System.err.println("Generating " + table);
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("create table %s (id bigint, %s)".formatted(table, columns));
      PGConnection postgres = connection.unwrap(PGConnection.class);
      try (Writer out =
          new OutputStreamWriter(
              new PGCopyOutputStream(postgres, "copy " + table + " from stdin"), UTF_8)) {
        long id = 1;
        for (Iterator<String> row = rows.iterator(); row.hasNext(); id++) {
          out.write(id + "\t" + row.next() + "\n");
        }
      }
      connection.commit();
    }
    finish(table);
  }

  /** Adds the key, and does now the housekeeping that would otherwise fall into a timing. */
  void finish(String table) throws SQLException {
    finish(table, "id");
  }

  void finish(String table, String key) throws SQLException {
    if (!key.isEmpty()) {
      execute("alter table %s add primary key (%s)".formatted(table, key));
    }
    execute("alter table %s set (autovacuum_enabled = off)".formatted(table));
    execute("vacuum analyze " + table);
  }
}
