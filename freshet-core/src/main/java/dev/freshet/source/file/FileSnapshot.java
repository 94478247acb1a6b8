package dev.freshet.source.file;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Names;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.source.Condition;
import dev.freshet.source.Description;
import dev.freshet.source.Field;
import dev.freshet.source.Read;
import dev.freshet.source.RowSource;
import dev.freshet.source.SourceColumn;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's files at one moment, as one table. Its columns are at first a guess, which each read
 * tests on every value. So all work with it goes through {@link #use}, which starts again when the
 * guess was wrong or a file was written to.
 */
public final class FileSnapshot implements RowSource {
  public static final String FILE_COLUMN = "_file";

  private static final int MOST_TORN_READS = 3;
  private static final int MOST_REVISIONS = 20;
  private static final int MOST_REMARKS = 10;

  /** Only the rows of the files with these labels. */
  public record From(Set<String> labels) implements Condition {}

  /**
   * What a snapshot is taken of.
   *
   * @param known the files that the {@code stored} rows came from
   * @param scratch room for rows on their way
   */
  public record Subject(
      DatasetDefinition definition,
      Optional<Version> stored,
      Inventory known,
      @Nullable Arrival arrival,
      Engine engine,
      Staging scratch) {}

  private record United(List<SourceColumn> columns) implements Description {
    @Override
    public List<SourceColumn> primaryKey() {
      return List.of();
    }

    @Override
    public long estimatedRows() {
      return 0;
    }

    @Override
    public Optional<String> missingIndex(SourceColumn column) {
      return Optional.empty();
    }
  }

  private final Subject subject;
  private final OffsetDateTime time = OffsetDateTime.now(ZoneOffset.UTC);
  private final Roster roster;
  private final List<Member> members;
  private final Set<String> checked = new HashSet<>();
  private final Set<String> remarks = new LinkedHashSet<>();

  private FileSnapshot(Subject subject) {
    DatasetDefinition definition = subject.definition();
    Path file = Path.of(Objects.requireNonNull(definition.file()));
    Opening opening =
        new Opening(
            subject.engine(),
            subject.scratch().directory(),
            definition.fileOptions(),
            definition.types());
    this.subject = subject;
    this.roster = new Roster(file, subject.known(), subject.arrival());
    this.members =
        roster.claims().stream()
            .map(claim -> new Member(claim, opening, subject.stored()))
            .toList();
    if (members.stream().allMatch(Member::isGone)) {
      throw new FreshetException(
          file
              + " does not exist any more. The loaded rows stay; to replace them, run freshet"
              + " load");
    }
  }

  /** Runs an action, which must have no effect unless its reads succeed, until they do. */
  public static <T> T use(Subject subject, Function<FileSnapshot, T> action) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new FileSnapshot(subject).untilSettled(action);
      } catch (Torn e) {
        if (attempt == MOST_TORN_READS) {
          throw e;
        }
      }
    }
  }

  private <T> T untilSettled(Function<FileSnapshot, T> action) {
    for (int attempt = 1; ; attempt++) {
      try {
        remarks.clear();
        return action.apply(this);
      } catch (Revised e) {
        if (attempt == MOST_REVISIONS) {
          throw e;
        }
      }
    }
  }

  @Override
  public OffsetDateTime time() {
    return time;
  }

  /** The files' columns, united by name. Only changed files are opened for it. */
  public Description describe() {
    Map<String, FileColumn> united = new LinkedHashMap<>();
    for (Member member : members) {
      member.columns().forEach(c -> united.merge(Names.key(c.name()), c, FileColumn::unite));
    }
    subject
        .definition()
        .fileOptions()
        .rename()
        .forEach(
            (from, to) -> {
              if (!united.containsKey(Names.key(to))) {
                List<String> names = united.values().stream().map(FileColumn::name).toList();
                throw new FreshetException(
                    "\"rename\" names the column \"%s\", which no file has. %s"
                        .formatted(
                            from,
                            Names.suggest(from, names, "There are: " + String.join(", ", names))));
              }
            });
    if (roster.isLabelled()) {
      united.put(FILE_COLUMN, new FileColumn(FILE_COLUMN, ColumnType.TEXT));
    }
    List<SourceColumn> columns = new ArrayList<>();
    for (FileColumn column : united.values()) {
      ColumnType type =
          Objects.requireNonNullElseGet(column.type(), () -> getStoredType(column.name()));
      columns.add(
          new SourceColumn(
              columns.size(), column.name(), type.toString(), type, SourceColumn.Matching.EXACT));
    }
    return new United(columns);
  }

  /** The type for a column that has no values: the one that it has in the stored rows, or text. */
  private ColumnType getStoredType(String name) {
    return subject.stored().stream()
        .flatMap(version -> version.columns().stream())
        .filter(column -> Names.same(column.name(), name))
        .map(Column::type)
        .findFirst()
        .orElse(ColumnType.TEXT);
  }

  /** Whether no file is read with the options and types of any file of the last update. */
  public boolean hasNewSettings() {
    List<KnownFile.Layout> layouts =
        subject.known().files().stream().map(KnownFile::layout).distinct().toList();
    return members.stream().allMatch(member -> layouts.stream().allMatch(member::hasNewSettings));
  }

  /** After a read, describes a cell that keeps a field from having the type {@code expected}. */
  public Optional<String> describeMismatchedCell(Field field, ColumnType expected) {
    return members.stream()
        .flatMap(
            member ->
                member
                    .table()
                    .findMismatchedCell(field, expected)
                    .map(cell -> Messages.quote(cell) + " in " + member.label())
                    .stream())
        .findFirst();
  }

  /** The labels of the loaded files that no longer exist, whose rows only the dataset still has. */
  public Set<String> getMissingFiles() {
    return members.stream().filter(Member::isGone).map(Member::label).collect(Collectors.toSet());
  }

  public boolean hasAppended() {
    return roster.hasAppended();
  }

  /** The labels of the files that are new, changed or no longer part of the dataset. */
  public Set<String> changes() {
    Set<String> labels = new LinkedHashSet<>();
    subject.known().files().forEach(file -> labels.add(file.label()));
    members.forEach(member -> labels.remove(member.label()));
    members.stream().filter(Member::isChanged).forEach(member -> labels.add(member.label()));
    return labels;
  }

  /** What to save with the rows, after they were read. */
  public Inventory inventory() {
    return new Inventory(members.stream().map(Member::known).toList());
  }

  /** How the files were read, each remark fit to start a sentence. */
  public List<String> remarks() {
    return remarks.stream().limit(MOST_REMARKS).toList();
  }

  /** Reads each file to its end, once, since only that proves its columns. */
  @Override
  public void check(Read read) {
    try (Session session = subject.engine().session()) {
      String counts = Sql.list(read.fields().size(), i -> "count(#" + (i + 1) + ")");
      Set<String> labels = new LinkedHashSet<>();
      chosen(read).forEach(member -> labels.add(member.label()));
      labels.removeAll(checked);
      read(
          read.and(new From(labels)),
          session,
          rows -> {},
          (same, relation) ->
              same.list("select " + counts + " from " + relation, r -> r.getLong(1)));
      checked.addAll(labels);
    }
  }

  @Override
  public <T> List<T> read(
      Read read, Session session, LongConsumer progress, BiFunction<Session, String, T> consumer) {
    FileRead fileRead = new FileRead(subject, read, roster.isLabelled(), session);
    List<T> results = new ArrayList<>();
    List<Member> chosen = chosen(read);
    boolean guessesHeld = true;
    for (Member member : chosen) {
      try {
        fileRead.run(member, consumer).ifPresent(results::add);
      } catch (Revised e) {
        // The other files may have corrections too, and one repetition serves all.
        guessesHeld = false;
      }
    }
    if (!guessesHeld || !describe().equals(read.from())) {
      throw new Revised();
    }
    fileRead.requireFit();
    chosen.forEach(member -> remarks.addAll(member.table().remarks(read.fields())));
    return results;
  }

  private List<Member> chosen(Read read) {
    return members.stream()
        .filter(
            member ->
                read.where().stream()
                    .allMatch(
                        c -> !(c instanceof From from) || from.labels().contains(member.label())))
        .toList();
  }

  /** There is no statement to show, so this lists the files. */
  @Override
  public String sql(Read read) {
    List<String> lines = new ArrayList<>();
    for (Member member : chosen(read)) {
      lines.add(member.path() + (member.isGone() ? " (gone; its stored rows stay)" : ""));
    }
    FileRead.conditions(read).forEach(test -> lines.add("where " + test));
    return String.join("\n", lines);
  }
}
