package dev.freshet.testbed;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** A running server in UTF-8 and UTC that checks passwords and never syncs to disk. */
public sealed interface DatabaseServer extends AutoCloseable permits LocalServer {
  /** A JDBC URL without credentials. */
  String jdbcUrl(String db);

  /** A URL with credentials: {@code scheme://user:password@127.0.0.1:port/db}. */
  String url(String db);

  /** An account with every privilege. */
  String user();

  /** Random for each server, and safe in a URL without escaping. */
  String password();

  int port();

  /** Creates a database with exactly this name. */
  void createDatabase(String name);

  Connection connect(String db) throws SQLException;

  /** A program of the same installation, such as {@code psql}. */
  Path program(String name);

  /** Stops the server as a crash would, and starts it again on the same port. */
  void restart();

  /** Stops the server, whoever is connected, and deletes its files. A second call does nothing. */
  @Override
  void close();
}
