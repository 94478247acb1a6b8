package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Notification;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What has been told of each dataset, and the notices that have yet to reach their recipients. */
public final class Outbox {
  /** What is wrong with a dataset. */
  public record Trouble(boolean failed, boolean stale) {
    public static final Trouble NONE = new Trouble(false, false);
  }

  /** One change in a dataset's state. {@code run} is the one that failed or put it right. */
  public record Notice(
      Notification.Event event,
      DatasetName dataset,
      Instant time,
      @Nullable Long run,
      @Nullable String message) {}

  /**
   * A notice on its way.
   *
   * @param problem why the last try failed
   */
  public record Pending(
      long id, Notice notice, int tries, Instant nextTry, @Nullable String problem) {}

  private final Database database;

  Outbox(Database database) {
    this.database = database;
  }

  /** The datasets whose last notice was of some trouble. */
  public Map<DatasetName, Trouble> troubles() {
    return database
        .query(
            "select dataset, failed, stale from troubles",
            row ->
                Map.entry(
                    DatasetName.parse(row.getString(1)),
                    new Trouble(row.getBoolean(2), row.getBoolean(3))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Saves new states together with the notices of them, for each recipient that wants those. */
  public void post(
      Map<DatasetName, Trouble> changed, List<Notice> notices, List<Notification> recipients) {
    database.atomically(
        () -> {
          changed.forEach(
              (name, trouble) -> {
                forget(name);
                if (!trouble.equals(Trouble.NONE)) {
                  database.execute(
                      "insert into troubles values (?, ?, ?)",
                      name.key(),
                      trouble.failed(),
                      trouble.stale());
                }
              });
          for (Notification recipient : Set.copyOf(recipients)) {
            notices.stream()
                .filter(notice -> recipient.wants(notice.event()))
                .forEach(
                    notice ->
                        database.execute(
                            "insert into outbox (recipient, notice) values (?, ?)",
                            Json.write(recipient),
                            Json.write(notice)));
          }
        });
  }

  /** Oldest first. */
  public List<Pending> pending(Notification recipient, int limit) {
    return database.query(
        "select id, notice, tries, next_try, problem from outbox where recipient = ? order by id"
            + " limit ?",
        row ->
            new Pending(
                row.getLong(1),
                Json.read(row.getString(2), Notice.class),
                row.getInt(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getString(5)),
        Json.write(recipient),
        limit);
  }

  public void remove(List<Pending> notices) {
    database.execute(
        "delete from outbox where id in (select value from json_each(?))", ids(notices));
  }

  public void postpone(List<Pending> notices, Instant nextTry, String problem) {
    database.execute(
        "update outbox set tries = tries + 1, next_try = ?, problem = ? where id in (select value"
            + " from json_each(?))",
        nextTry.toEpochMilli(),
        problem,
        ids(notices));
  }

  /** Forgets the datasets and the recipients that have gone. */
  void follow(Definitions definitions) {
    troubles().keySet().stream()
        .filter(
            name ->
                definitions.notifications().isEmpty() || !definitions.datasets().containsKey(name))
        .forEach(this::forget);
    database.execute(
        "delete from outbox where recipient not in (select value from json_each(?))",
        Json.write(definitions.notifications().stream().map(Json::write).toList()));
  }

  private void forget(DatasetName name) {
    database.execute("delete from troubles where dataset = ?", name.key());
  }

  private static String ids(List<Pending> notices) {
    return Json.write(notices.stream().map(Pending::id).toList());
  }
}
