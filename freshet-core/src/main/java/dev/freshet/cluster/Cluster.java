package dev.freshet.cluster;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Engine;
import dev.freshet.registry.Settings;
import dev.freshet.source.Division;
import dev.freshet.source.Misfit;
import dev.freshet.source.Share;
import dev.freshet.store.Annex;
import dev.freshet.store.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/** The Spark cluster that a home's settings name. Each load is one application there. */
public final class Cluster {
  private final Path home;
  private final Engine engine;

  /** Reads the settings only when it is used. */
  public Cluster(Path home, Engine engine) {
    this.home = home;
    this.engine = engine;
  }

  /**
   * Has tasks write the shares' rows, with no more at work than there are slots. Only the one
   * attempt that answers for a share adds rows, however many Spark starts.
   *
   * @param query makes the stored rows of a relation, whose name it takes at its end
   * @throws Misfit if any value does not fit its field
   */
  public Rows load(
      DatasetName name,
      Division.Shares division,
      Annex annex,
      String query,
      LongConsumer progress) {
    List<Share> shares = division.shares();
    int atOnce = Math.min(division.slots().size(), shares.size());
    Map<Integer, Tally> running = new HashMap<>();
    Map<Integer, List<String>> receipts = new TreeMap<>();
    try (Application application =
        new Application(settings(), name, atOnce, engine.newTemporaryPath())) {
      for (int next = 0; receipts.size() < shares.size(); ) {
        Cancellation.current().check();
        for (; next < shares.size() && running.size() < atOnce; next++) {
          Order order = new Order(next, shares.get(next), annex, query);
          running.put(next, new Tally(order.tally(), progress));
          application.send(order);
        }
        Reply reply = application.poll().orElse(null);
        if (reply != null) {
          receipts.put(reply.part(), receipts(reply));
          Objects.requireNonNull(running.remove(reply.part()))
              .reach(annex.adopt(reply.receipts()).count());
        }
        running.values().forEach(Tally::look);
      }
    }
    return annex.adopt(receipts.values().stream().flatMap(List::stream).toList());
  }

  private static List<String> receipts(Reply reply) {
    if (reply.failure() != null) {
      throw new FreshetException(reply.failure());
    } else if (!reply.misfits().isEmpty()) {
      throw new Misfit(reply.misfits());
    }
    return reply.receipts();
  }

  private Settings settings() {
    try {
      return new Settings(home);
    } catch (IOException e) {
      throw new FreshetException(
          "cannot read the home's settings: " + FreshetException.describe(e), e);
    }
  }

  /** A share's progress, which a second attempt adds to only once it has passed the first. */
  private static final class Tally {
    private final Path file;
    private final LongConsumer progress;
    private long rows;

    Tally(Path file, LongConsumer progress) {
      this.file = file;
      this.progress = progress;
    }

    void look() {
      try {
        reach(Long.parseLong(Files.readString(file)));
      } catch (IOException | NumberFormatException e) {
        // The task has not started, or is writing the file at this moment.
      }
    }

    void reach(long count) {
      if (count > rows) {
        progress.accept(count - rows);
        rows = count;
      }
    }
  }
}
