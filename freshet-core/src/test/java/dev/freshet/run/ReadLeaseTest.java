package dev.freshet.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cancellation;
import dev.freshet.lock.Line;
import dev.freshet.source.WaitPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadLeaseTest {
  private final SharedPermits permits = new SharedPermits();

  @Test
  void resumingNeverBlocksAndPreemptsTheReadsBeyondTheMaximumExcess() {
    int maxActive = RunQueue.READS_AT_ONCE + ReadLease.MAX_EXCESS_READS;
    List<Cancellation> scopes = new ArrayList<>();
    List<ReadLease> leases = new ArrayList<>();
    List<WaitPolicy.Wait> waits = new ArrayList<>();
    List<Ticket> tickets = new ArrayList<>();
    for (int runId = 0; runId < maxActive + 2; runId++) {
      tickets.add(new Ticket(runId, permits));
      scopes.add(new Cancellation());
      leases.add(new ReadLease(tickets.getLast(), List.of(), scopes.getLast(), _ -> {}));
      leases.getLast().acquireReadPermits(1);
      waits.add(leases.getLast().beginWait("data"));
    }

    waits.forEach(WaitPolicy.Wait::close);
    assertThat(scopes.subList(0, maxActive)).noneMatch(Cancellation::isStopped);
    assertThat(scopes.subList(maxActive, scopes.size())).allMatch(Cancellation::isStopped);
    assertThat(permits.getReadPermits().tryEnter()).isEmpty();

    leases.forEach(ReadLease::close);
    tickets.forEach(Ticket::giveUpPlace);
    assertThat(takeFreePermits(permits.getReadPermits())).isEqualTo(RunQueue.READS_AT_ONCE);
    assertThat(takeFreePermits(permits.getRunSlots())).isEqualTo(RunQueue.RUNS_AT_ONCE);
  }

  @Test
  void sharedSnapshotUsesOnlyThePermitsThatAreFree() {
    try (var _ = permits.getReadPermits().forceEnter();
        ReadLease lease =
            new ReadLease(new Ticket(1, permits), List.of(), new Cancellation(), _ -> {})) {
      lease.acquireReadPermits(Integer.MAX_VALUE);
      assertThat(lease.getParallelism()).isEqualTo(RunQueue.READS_AT_ONCE - 1);
    }
  }

  private static long takeFreePermits(Line line) {
    return Stream.generate(line::tryEnter).takeWhile(Optional::isPresent).count();
  }
}
