package dev.freshet.run;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Locks;
import java.util.Set;
import java.util.TreeSet;

/**
 * Brings up the search indexes of a run's datasets. It comes last, so that no source's snapshot,
 * dataset's lock or view waits for an index.
 */
record SearchPhase(Runner.Parts parts, Request request, Ticket ticket, Ledger ledger) {
  void run(Set<DatasetName> requested) {
    Set<DatasetName> touched = new TreeSet<>(requested);
    touched.addAll(request.changed());
    touched.addAll(ledger.changed());
    for (DatasetName name : touched) {
      if (parts.definitions().dataset(name).definition().keepsSearchIndex()
          && ledger.blocker(name).isEmpty()) {
        update(name);
      }
    }
  }

  /** The rows are committed, and no search answers from an index that is behind. */
  private void update(DatasetName name) {
    try (Locks.Lock place = ticket.work();
        Locks.Lock share = ticket.shareOfEngine()) {
      ticket
          .cancellation()
          .call(
              () -> {
                parts.searchIndexes().update(name, () -> ledger.indexing(name));
                return true;
              });
    } catch (RuntimeException e) {
      ledger.progress().failed(name, e);
      String why =
          ticket
              .cancellation()
              .reason()
              .map(reason -> "not indexed, since " + reason)
              .orElseGet(() -> FreshetException.describe(e));
      ledger.remark(name, "Updated, but " + why + ". The next search tries again");
    }
  }
}
