package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import java.time.Instant;
import java.util.List;

/** Who changed which definition or access, and when. It holds names, and never values. */
public final class Journal {
  /**
   * One change.
   *
   * @param action like {@code changed} or {@code granted}
   * @param kind what {@code name} is the name of, like {@code dataset} or {@code user}
   */
  public record Entry(
      long id, Instant time, String who, String action, String kind, String name, String detail) {}

  private final Database database;

  Journal(Database database) {
    this.database = database;
  }

  public void record(User who, String action, String kind, String name, String detail) {
    database.execute(
        "insert into journal (time, who, action, kind, name, detail) values (?, ?, ?, ?, ?, ?)",
        System.currentTimeMillis(),
        who.equals(User.OWNER) ? "cli (" + System.getProperty("user.name") + ")" : who.name(),
        action,
        kind,
        name,
        detail);
  }

  /** Newest first. */
  public List<Entry> before(long id, int limit) {
    return queryEntries("id < ? order by id desc limit ?", id, limit);
  }

  /** The entries about one dataset, newest first. */
  public List<Entry> listDatasetEntries(DatasetName name) {
    return queryEntries("kind = 'dataset' order by id desc").stream()
        .filter(entry -> Names.same(entry.name(), name.toString()))
        .toList();
  }

  private List<Entry> queryEntries(String clauses, Object... parameters) {
    return database.query(
        "select id, time, who, action, kind, name, detail from journal where " + clauses,
        row ->
            new Entry(
                row.getLong(1),
                Instant.ofEpochMilli(row.getLong(2)),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                row.getString(7)),
        parameters);
  }
}
