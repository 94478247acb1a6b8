package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.lock.Locks;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Replacement;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.run.Progress;
import dev.freshet.store.Checksums;
import dev.freshet.store.Compaction;
import dev.freshet.store.Damage;
import dev.freshet.store.Store;
import dev.freshet.store.Swept;
import dev.freshet.store.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a home small and quick. It changes no row and no state, and starts no run. */
public final class Maintain {
  /**
   * What was done to one dataset and its layers.
   *
   * @param error why some of it could not be done
   */
  public record Tended(
      DatasetName name,
      int filesCompacted,
      int versionsExpired,
      @JsonIgnore Swept swept,
      @Nullable String error) {
    Tended plus(HistoryPurge.Result purged) {
      // The later sweep has counted the files that wait for a reader again.
      Swept deleted = new Swept(purged.swept().files(), purged.swept().bytes(), 0);
      return new Tended(
          name,
          filesCompacted,
          versionsExpired + purged.versionsExpired(),
          swept.plus(deleted),
          error == null ? purged.error() : error);
    }
  }

  /**
   * What was done to the home.
   *
   * @param bytesWaiting the size of unused files that a reader may still open
   * @param warnings what remains for the user to do
   */
  public record Report(
      List<Tended> datasets,
      long filesDeleted,
      long bytesFreed,
      long bytesWaiting,
      int runsTrimmed,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

  private enum Occasion {
    UPDATE,
    DAILY,
    COMMAND
  }

  private static final Duration BETWEEN_ROUNDS = Duration.ofDays(1);
  private static final Duration KEEP_RUNS = Duration.ofDays(90);
  private static final int MOST_RUNS = 10_000;

  private final Freshet freshet;

  public Maintain(Freshet freshet) {
    this.freshet = freshet;
  }

  /** Does all that can be done now. Waits for datasets that are being updated. */
  public Report run(Runnable onWait) {
    freshet.guard().requireAdmin("maintain the home");
    return round(Occasion.COMMAND, name -> Optional.of(freshet.store().lock(name, onWait)));
  }

  /**
   * Goes over the whole home if no one has for a day, and leaves out what is being updated. Costs
   * next to nothing otherwise. Tells {@code problems} of each dataset that it fails for.
   */
  public void whenDue(Consumer<String> problems) {
    Path stamp = freshet.home().lastMaintenance();
    if (Files.notExists(stamp)) {
      stamp();
    } else if (Duration.ofMillis(System.currentTimeMillis() - stamp.toFile().lastModified())
            .abs()
            .compareTo(BETWEEN_ROUNDS)
        > 0) {
      Report report = round(Occasion.DAILY, freshet.store()::tryLock);
      report.datasets().stream().map(Tended::error).filter(Objects::nonNull).forEach(problems);
      report.warnings().forEach(problems);
    }
  }

  /** Tends what a run has written to. Never fails: the run's work is done. */
  void after(RunReport run, Progress progress) {
    try {
      Definitions definitions = freshet.definitions();
      List<DatasetName> updated =
          run.datasets().stream()
              .filter(result -> result.state() == RunState.SUCCEEDED)
              .map(DatasetReport::name)
              .filter(definitions.datasets()::containsKey)
              .toList();
      HistoryPurge purge = new HistoryPurge(freshet, definitions);
      Map<DatasetName, HistoryPurge.Result> purged = purge.run(updated, freshet.store()::tryLock);
      purged.values().stream()
          .map(HistoryPurge.Result::error)
          .filter(Objects::nonNull)
          .forEach(progress::warn);
      purge.listWarnings().forEach(progress::warn);
      if (run.state() == RunState.CANCELLED) {
        return;
      }
      Followers followers = new Followers(freshet);
      for (DatasetName name : updated) {
        tend(definitions.dataset(name), Occasion.UPDATE, followers, freshet.store()::tryLock)
            .map(Tended::error)
            .ifPresent(progress::warn);
      }
      whenDue(progress::warn);
    } catch (RuntimeException e) {
      progress.warn("Cannot maintain the home: " + FreshetException.describe(e));
    }
  }

  private Report round(Occasion occasion, Function<DatasetName, Optional<Locks.Lock>> lock) {
    // First, what needs no room on the disk.
    Swept swept = freshet.store().sweepLeftovers().plus(sweepTemporaryFiles());
    stamp();
    Definitions definitions = freshet.definitions();
    // Before any version expires: the purge finds dependents by the versions that they consumed.
    HistoryPurge purge = new HistoryPurge(freshet, definitions);
    Map<DatasetName, HistoryPurge.Result> purged = purge.run(definitions.datasets().keySet(), lock);
    Followers followers = new Followers(freshet);
    List<Tended> datasets =
        definitions.allDatasets().stream()
            .flatMap(dataset -> tend(dataset, occasion, followers, lock).stream())
            .map(
                tended -> tended.plus(purged.getOrDefault(tended.name(), HistoryPurge.Result.NONE)))
            .toList();
    swept = datasets.stream().map(Tended::swept).reduce(swept, Swept::plus);
    freshet.searchIndexes().prune(freshet::definitions);
    int runs = freshet.registry().runs().trim(Instant.now().minus(KEEP_RUNS), MOST_RUNS);
    return new Report(
        datasets, swept.files(), swept.bytes(), swept.waitingBytes(), runs, purge.listWarnings());
  }

  private Optional<Tended> tend(
      Dataset dataset,
      Occasion occasion,
      Followers followers,
      Function<DatasetName, Optional<Locks.Lock>> lock) {
    Cancellation.current().check();
    return lock.apply(dataset.name())
        .map(
            held -> {
              try (held) {
                return new Tending(dataset, occasion).run(followers);
              }
            });
  }

  /** The work on one dataset, whose lock is held. */
  private final class Tending {
    private final DatasetName name;
    private final Duration keep;
    private final Occasion occasion;
    private int compacted;
    private int expired;
    private Swept swept = Swept.NOTHING;

    Tending(Dataset dataset, Occasion occasion) {
      this.name = dataset.name();
      this.keep = dataset.definition().versionRetention();
      this.occasion = occasion;
    }

    Tended run(Followers followers) {
      Store store = freshet.store();
      String error = null;
      try {
        store.upkeep(name).ifPresent(table -> tend(table, () -> followers.needsOf(name)));
        for (DatasetName layer : store.layers(name)) {
          store.upkeep(layer).ifPresent(table -> tend(table, () -> followers.needsOf(name, layer)));
        }
      } catch (FreshetException e) {
        error = "Cannot maintain " + name + ": " + freshet.addRemediation(e).getMessage();
      }
      return new Tended(name, compacted, expired, swept, error);
    }

    /** Frees room before it takes any. */
    private void tend(Upkeep table, Supplier<Upkeep.Needs> needs) {
      if (occasion == Occasion.UPDATE && !table.isExpiryDue(keep) && !table.hasPendingDeletes()) {
        table.shelve();
      } else {
        expire(table, needs);
      }
      if (occasion == Occasion.COMMAND) {
        Checksums.verifyAll(table.current());
      } else if (occasion == Occasion.DAILY) {
        Damage.checkSizes(table.current());
        Checksums.verifyBounded(table.current());
      }
      int files =
          table.compact(
              freshet.engine(),
              occasion == Occasion.COMMAND ? Compaction.THOROUGH : Compaction.AS_NEEDED);
      compacted += files;
      if (files > 0 && keep.isZero()) {
        expire(table, needs);
      }
    }

    private void expire(Upkeep table, Supplier<Upkeep.Needs> needs) {
      expired += table.expire(keep, needs);
      swept = swept.plus(table.sweep());
    }
  }

  private Swept sweepTemporaryFiles() {
    try (Stream<Path> entries = Files.list(freshet.home().tmp())) {
      Replacement.sweep(freshet.home());
      return entries
          .filter(freshet.engine()::isAbandoned)
          .map(Swept::deleting)
          .reduce(UploadedFiles.sweep(freshet.home()), Swept::plus);
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot delete temporary files: " + FreshetException.describe(e), e);
    }
  }

  private void stamp() {
    try {
      Files.setLastModifiedTime(
          Files.write(freshet.home().lastMaintenance(), new byte[0]), FileTime.from(Instant.now()));
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot note the time of maintenance: " + FreshetException.describe(e), e);
    }
  }
}
