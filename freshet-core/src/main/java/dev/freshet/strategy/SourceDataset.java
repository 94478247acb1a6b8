package dev.freshet.strategy;

import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.engine.Session;
import dev.freshet.source.Description;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query of a connection.
 *
 * @param excludedByFolder patterns for columns that its folder keeps out
 */
public record SourceDataset(
    Dataset dataset, ConnectionDefinition connection, List<String> excludedByFolder) {
  public static SourceDataset of(Dataset dataset, Definitions definitions) {
    DatasetDefinition definition = dataset.definition();
    return new SourceDataset(
        dataset,
        definitions.connection(Objects.requireNonNull(definition.connection())),
        definition.table() == null
            ? List.of()
            : definitions.excludedColumns(dataset.name().folder()));
  }

  /** What it reads, or else the table that a request names in its place. */
  public Relation relation(@Nullable String otherTable) {
    DatasetDefinition definition = dataset.definition();
    String table = otherTable == null ? definition.table() : otherTable;
    return table == null
        ? new Relation.Query(
            Objects.requireNonNull(definition.query()), Map.of(), definition.wrapsQuery())
        : new Relation.Table(table);
  }

  /** Pass {@code otherTable} if a request names one in the place of its own. */
  Feed in(Snapshot snapshot, @Nullable String otherTable) {
    return new Feed() {
      @Override
      public Work open(Session session, Staging staging, Meter meter, Optional<Version> current) {
        DatasetDefinition definition = dataset.definition();
        Description source = snapshot.describe(relation(otherTable));
        new RowSecurity(connection, definition).requireAllRowsVisible(snapshot, source);
        ColumnExclusions exclusions =
            new ColumnExclusions(dataset, excludedByFolder, source, State.findLatestBasis(current));
        TypeDefaults defaults =
            Objects.requireNonNullElse(connection.typeDefaults(), TypeDefaults.NONE);
        return new Work(
            dataset,
            snapshot,
            session,
            staging,
            meter,
            Selection.of(definition, exclusions, defaults, source));
      }

      @Override
      public OwnStrategy strategy(Work work) {
        OwnStrategy own = OwnStrategy.of(connection, dataset.definition(), work.selection());
        return dataset.definition().sample() == null ? own : new Redraw(own.cursors());
      }

      @Override
      public State state(Work work, OwnStrategy strategy) {
        return new State(
            Basis.of(
                connection.url(),
                dataset.definition(),
                work.selection(),
                strategy.ignoresDeletes()),
            snapshot.time().toString(),
            null);
      }
    };
  }
}
