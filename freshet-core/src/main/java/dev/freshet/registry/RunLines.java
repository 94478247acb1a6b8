package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * What each run did, step by step. Lines are kept in memory until the next {@link #flush}, so that
 * they cost no write to disk of their own.
 */
public final class RunLines {
  /**
   * One step. Its text holds no secret and no value of any row, and names no dataset but inputs.
   *
   * @param dataset null if it is about the run itself
   */
  public record Line(Instant time, @Nullable DatasetName dataset, String text) {}

  private record Unwritten(long run, Line line) {}

  private final Database database;
  private final Deque<Unwritten> unwritten = new ConcurrentLinkedDeque<>();

  RunLines(Database database) {
    this.database = database;
  }

  public void add(long run, @Nullable DatasetName dataset, String text) {
    unwritten.add(new Unwritten(run, new Line(Instant.now(), dataset, text)));
  }

  /** Shows the lines so far to other processes. */
  public void flush() {
    if (unwritten.isEmpty()) {
      return;
    }
    database.atomically(
        () -> {
          for (Unwritten next = unwritten.poll(); next != null; next = unwritten.poll()) {
            Line line = next.line();
            database.execute(
                "insert into run_lines select id, ?, ?, ? from runs where id = ?",
                line.time().toEpochMilli(),
                line.dataset() == null ? null : line.dataset().toString(),
                line.text(),
                next.run());
          }
        });
  }

  /** Oldest first. */
  public List<Line> of(long run) {
    flush();
    return database.query(
        "select time, dataset, text from run_lines where run = ? order by rowid",
        row ->
            new Line(
                Instant.ofEpochMilli(row.getLong(1)),
                row.getString(2) == null ? null : DatasetName.parse(row.getString(2)),
                row.getString(3)),
        run);
  }
}
