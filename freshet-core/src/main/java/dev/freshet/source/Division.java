package dev.freshet.source;

import dev.freshet.lock.Locks;
import java.util.List;

/** Whether other processes can do a read between them. */
public sealed interface Division {
  /**
   * They cannot.
   *
   * @param reason fit to follow "because"
   */
  record Whole(String reason) implements Division {}

  /**
   * Shares that together hold each row once.
   *
   * @param slots of the connection's limit, held until this is closed: one for each share that may
   *     be read at a time
   */
  record Shares(List<Share> shares, List<Locks.Lock> slots) implements Division, AutoCloseable {
    @Override
    public void close() {
      slots.forEach(Locks.Lock::close);
    }
  }
}
