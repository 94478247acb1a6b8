package dev.freshet.store;

import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A dataset as one commit left it: rows, columns and state together. It never changes. */
public final class Version {
  private final Table table;
  private final Snapshot snapshot;
  private final Summary summary;
  private @Nullable Rows rows;

  Version(Table table, Snapshot snapshot) {
    this.table = table;
    this.snapshot = snapshot;
    this.summary = Summary.of(snapshot);
  }

  /** Counts a dataset's commits from 1. */
  public long number() {
    return snapshot.sequenceNumber();
  }

  /** Versions with the same id have the same rows and columns. */
  public String dataId() {
    return summary.dataId();
  }

  public Instant time() {
    return Instant.ofEpochMilli(snapshot.timestampMillis());
  }

  public Note note() {
    Note note = summary.note();
    return new Note(
        note.operation(), note.key(), table.states().apply(note.state()), note.sample());
  }

  /** False for the version that {@code clear} leaves. */
  public boolean isLoaded() {
    return !note().state().isEmpty();
  }

  /** For a dataset with {@link Store#layer layers}, which of their versions this one rests on. */
  public Optional<String> footing() {
    return Optional.ofNullable(summary.footing());
  }

  /** What this version changed, unless it replaced all rows. */
  public Optional<Counts> counts() {
    return Optional.ofNullable(summary.counts());
  }

  /** The number of the version that this one restored, if it came from a rollback. */
  public Optional<Long> restores() {
    return Optional.ofNullable(summary.restores());
  }

  public List<Column> columns() {
    return Schemas.columns(schema());
  }

  /** Where the note's key columns are among the columns. */
  public List<Integer> keyPositions() {
    List<String> names = columns().stream().map(column -> Names.key(column.name())).toList();
    return note().key().stream().map(name -> names.indexOf(Names.key(name))).toList();
  }

  /** Known without opening any file. */
  public long rowCount() {
    return summary.rows();
  }

  /** The table's metadata for other engines, with its archived versions too. Reads every shelf. */
  public TableMetadata metadata() {
    return Shelf.includeArchived(table);
  }

  /**
   * Like {@link #history}, for the versions that have a matching column. Opens no file if no schema
   * has one.
   */
  public Stream<Version> findVersionsWithColumn(Predicate<String> columnName) {
    Set<Integer> schemaIds =
        table.metadata().schemas().stream()
            .filter(
                schema ->
                    schema.columns().stream().anyMatch(field -> columnName.test(field.name())))
            .map(Schema::schemaId)
            .collect(Collectors.toSet());
    return schemaIds.isEmpty()
        ? Stream.empty()
        : goingBack().filter(version -> schemaIds.contains(version.snapshot.schemaId()));
  }

  /** The directory of the Iceberg table. */
  public String location() {
    return table.metadata().location();
  }

  /** Whether it only put the rows of the version before it into other files. */
  public boolean isCompaction() {
    return DataOperations.REPLACE.equals(snapshot.operation());
  }

  /** The kept versions up to this one, newest first. */
  public List<Version> history() {
    return goingBack().toList();
  }

  /** The same, for a search that mostly ends among the newest. */
  public Stream<Version> goingBack() {
    return table.versions().filter(other -> other.number() <= number());
  }

  public synchronized Rows rows() {
    if (rows == null) {
      rows = new Rows(schema(), table.slices(snapshot));
    }
    return rows;
  }

  /**
   * A query that shows a relation in stored form, under generated names, as users' SQL sees this
   * version: under the columns' own names and types, followed by any {@code extra} columns.
   */
  public String typed(String relation, String... extra) {
    return typed(columns(), summary.digits(), relation, extra);
  }

  static String typed(
      List<Column> columns, Map<Integer, Digits> numerics, String relation, String... extra) {
    List<String> items = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Digits digits = numerics.get(i);
      String stored = "s." + Sql.column(i);
      items.add(
          (digits == null
                  ? StoredTypes.toQuery(stored, columns.get(i).type())
                  : digits.toQuery(stored, columns.get(i).type()))
              + " as "
              + Sql.identifier(columns.get(i).name()));
    }
    items.addAll(List.of(extra));
    return "select " + String.join(", ", items) + " from " + relation + " s";
  }

  /**
   * Notes that these rows are those of a source in some state. It takes no commit, since losing the
   * note only costs a read.
   */
  public void stamp(String source) {
    try {
      Files.writeString(stampFile(), stampOf(source));
    } catch (IOException e) {
      // The next update compares the rows.
    }
  }

  public boolean hasStamp(String source) {
    try {
      return Files.readString(stampFile()).equals(stampOf(source));
    } catch (IOException e) {
      return false;
    }
  }

  private Path stampFile() {
    return table.directory().resolve("stamp");
  }

  private String stampOf(String source) {
    return DigestUtils.sha256Hex(dataId() + source);
  }

  /** How many data files it has. Opens none. */
  int fileCount() {
    return Integer.parseInt(
        snapshot.summary().getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "0"));
  }

  Table table() {
    return table;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Summary summary() {
    return summary;
  }

  private Schema schema() {
    return Objects.requireNonNull(table.metadata().schemasById().get(snapshot.schemaId()));
  }
}
