package dev.freshet.source;

import java.util.List;

/** A database. Safe for many threads, which wait for each other within its connection limit. */
public interface Source extends AutoCloseable {
  /** The product and its version, like {@code PostgreSQL 15.4}. */
  String product();

  /** The users' tables and views. Partitions and child tables come through their parent. */
  List<SourceTable> tables();

  /**
   * Opens a read-only view of the database as it is now, and holds a connection until it closes.
   *
   * @param relations what will be read: their tables are protected from being truncated or altered
   *     where the database can do that. One that is missing fails only when it is described.
   */
  Snapshot snapshot(List<Relation> relations, WaitPolicy waitPolicy);

  /** Opens a snapshot with the default timeouts. */
  default Snapshot snapshot(List<Relation> relations) {
    return snapshot(relations, WaitPolicy.createDefault());
  }

  @Override
  void close();

  /** A query in its own SQL for some columns of a table, for a user to start from. */
  String select(String table, List<String> columns);
}
