package dev.freshet.source.jdbc;

import dev.freshet.source.Read;
import dev.freshet.source.Value;
import dev.freshet.source.batch.Task;
import java.sql.SQLException;
import java.util.List;

/** Asks on whichever of a snapshot's connections is free, in a way that can be cancelled. */
record Questions(Lanes lanes, Failures failures) {
  /** {@code subject} is what {@code work} reads, such as {@code table orders}. */
  <T> T ask(String subject, Link.Work<T> work) {
    return ask(subject, List.of(), false, work);
  }

  <T> T ask(Read read, BoundSql sql, Link.Work<T> work) {
    return ask(
        Described.of(read).getSubject(), sql.values(), Described.of(read).isUnwrapped(), work);
  }

  <T> T ask(String subject, List<Value> bound, boolean unwrapped, Link.Work<T> work) {
    Lanes.Turn turn = lanes.new Turn(subject);
    return new Task<>(
            () -> {
              try {
                return turn.run(work);
              } catch (SQLException e) {
                throw failures.running(e, bound, unwrapped);
              }
            })
        .await(turn::cancel);
  }
}
