package dev.freshet.run;

import dev.freshet.lock.Locks;
import java.util.ArrayDeque;
import java.util.Deque;

/** The engine permit and a run slot, which one thread may release and acquire repeatedly. */
final class EngineLease implements AutoCloseable {
  private final Ticket ticket;
  private final Deque<Locks.Lock> held = new ArrayDeque<>();

  EngineLease(Ticket ticket) {
    this.ticket = ticket;
  }

  void acquire() {
    held.push(ticket.await(ticket.getPermits().getEnginePermit()::enter));
    held.push(ticket.work());
  }

  void release() {
    while (!held.isEmpty()) {
      held.pop().close();
    }
  }

  @Override
  public void close() {
    release();
  }
}
