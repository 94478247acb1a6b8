package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Policy;
import dev.freshet.project.Layers;
import dev.freshet.store.Damage;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.view.Derivation;
import dev.freshet.view.Lineage;
import dev.freshet.view.View;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Tells which datasets hold old rows. No mark is stored: it follows from the versions that each
 * view consumed and from the last results, so it is right after a crash too.
 */
final class Staleness {
  private final Freshet freshet;
  private final Definitions definitions;
  private final Lineage lineage;
  private final Map<DatasetName, Optional<String>> reasons = new HashMap<>();

  private final Freshness freshness;
  private final Predicate<DatasetName> excused;

  Staleness(Freshet freshet, Definitions definitions) {
    this(freshet, definitions, Instant.now(), name -> false);
  }

  /** The {@code excused} views are not stale for being behind their inputs. */
  Staleness(Freshet freshet, Definitions definitions, Instant now, Predicate<DatasetName> excused) {
    this.freshness = new Freshness(freshet, definitions, now);
    this.excused = excused;
    this.freshet = freshet;
    this.definitions = definitions;
    this.lineage = freshet.lineage(definitions);
  }

  /** Why a dataset is stale, in lower case. */
  Optional<String> reason(DatasetName name) {
    if (definitions.dataset(name).definition().stalePeriod() != null && freshAsOf(name).isEmpty()) {
      return Optional.of(name + " was never loaded");
    }
    try {
      return lag(name).or(() -> findExpiry(name));
    } catch (Damage damage) {
      return Optional.of(FreshetException.describe(freshet.addRemediation(damage)));
    }
  }

  /** Why it is stale without any run having failed: its file is missing, or it is overdue. */
  Optional<String> findExpiry(DatasetName name) {
    return findMissingFile(name).or(() -> freshness.overdue(name));
  }

  /**
   * No update reports this, because folder updates skip a dataset whose loaded files are missing.
   */
  private Optional<String> findMissingFile(DatasetName name) {
    Dataset dataset = definitions.dataset(name);
    DatasetDefinition definition = dataset.definition();
    boolean expectsUpdates =
        definition.staleAfter() == null
            ? definition.policyOrDefault() != Policy.ONCE
            : definition.stalePeriod() != null;
    if (definition.file() == null || !expectsUpdates) {
      return Optional.empty();
    }
    Optional<Version> version;
    try {
      version = layers(name).map(Layers::base).orElseGet(() -> freshet.store().current(name));
    } catch (Damage damage) {
      return Optional.empty();
    }
    return new FileDataset(freshet.engine(), dataset).outlivesOriginals(version)
        ? Optional.of(
            "%s cannot be updated, because its file %s no longer exists. Load another file, or set stale_after: never"
                .formatted(name, definition.file()))
        : Optional.empty();
  }

  /** See {@link Freshness#asOf}. */
  Optional<Instant> freshAsOf(DatasetName name) {
    return freshness.asOf(name);
  }

  /** Why it does not match its inputs. Empty unless it is a view that was loaded. */
  Optional<String> lag(DatasetName name) {
    Optional<String> reason = reasons.get(name);
    if (reason == null) {
      List<DatasetName> inputs = lineage.inputs(name);
      reason =
          inputs.isEmpty()
                  && definitions.origin(name).isEmpty()
                  && Objects.requireNonNull(definitions.datasets().get(name)).steps().isEmpty()
              ? Optional.empty()
              : freshet
                  .store()
                  .current(name)
                  .flatMap(version -> upstream(inputs).or(() -> behind(name, version)));
      reasons.put(name, reason);
    }
    return reason;
  }

  private Optional<String> upstream(List<DatasetName> inputs) {
    return inputs.stream().flatMap(input -> trouble(input).stream()).findFirst();
  }

  private Optional<String> trouble(DatasetName input) {
    if (freshet.registry().runs().hasFailed(input)) {
      return Optional.of(input + " failed");
    }
    return freshet.store().current(input).isEmpty()
        ? Optional.of(input + " was never loaded")
        : lag(input);
  }

  private Optional<String> behind(DatasetName name, Version version) {
    if (excused.test(name)) {
      return Optional.empty();
    }
    Derivation query = lineage.query(name);
    boolean behind =
        layers(name)
            .map(layers -> layers.isBehind(version))
            .orElseGet(
                () ->
                    new View(freshet.engine(), query, query.pin(freshet.store()))
                        .isBehind(version));
    return behind
        ? Optional.of(name + " is behind its inputs or its definition")
        : Optional.empty();
  }

  /** Whether it is a project's copy whose origin has been reloaded since. */
  boolean awaitsUpdate(DatasetName name, Version version) {
    return definitions.origin(name).isPresent() && layers(name).orElseThrow().awaitsUpdate(version);
  }

  private Optional<Layers> layers(DatasetName name) {
    return Layers.of(
        freshet.engine(), freshet.store(), definitions, lineage, definitions.dataset(name));
  }
}
