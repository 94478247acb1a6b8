package dev.freshet.bench;

import dev.freshet.testbed.LineitemRows;
import dev.freshet.testbed.MariaDbServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Copies of {@code lineitem} in MariaDB and SQLite, each made on first use. */
final class OtherSources implements AutoCloseable {
  private final Path directory;
  private final double scale;
  private @Nullable MariaDbServer server;
  private @Nullable SourceTable mariadb;
  private @Nullable SourceTable sqlite;

  OtherSources(Path directory, double scale) {
    this.directory = directory;
    this.scale = scale;
  }

  SourceTable mariadb() throws IOException, SQLException {
    if (mariadb == null) {
      System.err.println("Generating lineitem in MariaDB");
      server = MariaDbServer.start("innodb-buffer-pool-size=2G", "innodb-log-file-size=1G");
      server.createDatabase("bench");
      // Spark knows this dialect only under MySQL's name.
      String jdbcUrl =
          "%s?permitMysqlScheme&sslMode=disable&allowLocalInfile=true&useServerPrepStmts=true&user=%s&password=%s"
              .formatted(
                  server.jdbcUrl("bench").replace("jdbc:mariadb:", "jdbc:mysql:"),
                  server.user(),
                  server.password());
      mariadb = new SourceTable(server.url("bench"), jdbcUrl, Lineitem.TABLE);
      Path rows = directory.resolve("lineitem.tsv");
      try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(rows))) {
        LineitemRows.rows(scale).forEach(out::println);
      }
      mariadb.execute(
          "create table lineitem (id bigint primary key auto_increment, %s)"
              .formatted(LineitemRows.COLUMNS.replace(" text", " varchar(44)")));
      mariadb.execute(
          "load data local infile '%s' into table lineitem (%s)"
              .formatted(rows, String.join(", ", LineitemRows.names())));
      Files.delete(rows);
    }
    return mariadb;
  }

  SourceTable sqlite() throws SQLException {
    if (sqlite == null) {
      System.err.println("Generating lineitem in SQLite");
      Path file = directory.resolve("bench.db");
      sqlite =
          new SourceTable(
              file.toString(),
              "jdbc:sqlite:" + file + "?date_string_format=yyyy-MM-dd",
              Lineitem.TABLE);
      sqlite.execute(
          "create table lineitem (id bigint primary key, %s) without rowid"
              .formatted(LineitemRows.COLUMNS.replace(" integer", " bigint")));
      try (Connection connection = DriverManager.getConnection(sqlite.jdbcUrl());
          PreparedStatement insert =
              connection.prepareStatement(
                  "insert into lineitem values (?%s)"
                      .formatted(", ?".repeat(LineitemRows.names().size())))) {
        connection.setAutoCommit(false);
        long id = 1;
        for (Iterator<String> rows = LineitemRows.rows(scale).iterator(); rows.hasNext(); id++) {
          insert.setLong(1, id);
          int column = 2;
          for (String value : rows.next().split("\t", -1)) {
            insert.setString(column++, value);
          }
          insert.executeUpdate();
        }
        connection.commit();
      }
    }
    return sqlite;
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }
}
