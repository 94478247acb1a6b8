package dev.freshet.strategy;

import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Incremental;
import dev.freshet.definition.Names;
import dev.freshet.definition.TypeOverride;
import dev.freshet.source.SourceColumn;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that decided a dataset's rows, apart from the data. An incremental update is sound only on
 * the basis that the stored rows came from.
 *
 * @param settings a digest of each setting, by name
 * @param columns the source's type for each stored column, in order
 * @param script whether the stored rows may include some that the source no longer has
 * @param ignoresDeletes whether they may because a cursor never reconciles; null if not recorded
 * @param types the overrides in effect, by column name
 * @param columnIds of the stored columns; see {@link dev.freshet.source.Description#getColumnIds}
 */
record Basis(
    Map<String, String> settings,
    Map<String, String> columns,
    boolean script,
    @Nullable Boolean ignoresDeletes,
    Map<String, TypeOverride> types,
    Map<String, String> columnIds,
    List<ColumnExclusions.Entry> excluded) {
  private static final String TYPES = "\"types\"";
  private static final String KEEP_DELETED = "\"keep_deleted\"";
  private static final String KEY = "its key";
  private static final String URL = "its connection's url";

  static Basis ofFiles(DatasetDefinition dataset, Selection selection) {
    return of("", dataset, selection, false);
  }

  static Basis of(
      String url, DatasetDefinition dataset, Selection selection, boolean ignoresDeletes) {
    Map<String, TypeOverride> types = selection.getEffectiveTypes();
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(URL, digest(url));
    settings.put("\"table\"", digest(dataset.table()));
    settings.put("\"query\"", digest(dataset.query()));
    settings.put("\"subquery\"", digest(dataset.wrapsQuery()));
    settings.put("\"where\"", digest(dataset.where()));
    settings.put("\"sample\"", digest(dataset.sample()));
    settings.put(TYPES, digest(types));
    settings.put(KEEP_DELETED, digest(dataset.keepsDeleted()));
    settings.put(KEY, digest(selection.keyNames()));
    Map<String, String> columns = new LinkedHashMap<>();
    Map<String, String> sourceIds = selection.read().from().getColumnIds();
    Map<String, String> columnIds = new LinkedHashMap<>();
    for (int i = 0; i < selection.width(); i++) {
      SourceColumn column = selection.field(i).column();
      columns.put(selection.name(i), column.sourceType());
      if (sourceIds.containsKey(column.name())) {
        columnIds.put(selection.name(i), sourceIds.get(column.name()));
      }
    }
    Incremental incremental = dataset.incremental();
    boolean script = incremental != null && incremental.isScript() && dataset.sample() == null;
    return new Basis(
        settings,
        columns,
        script,
        ignoresDeletes,
        types,
        columnIds,
        selection.getExclusions().getEntries());
  }

  Basis withKey(List<String> names) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.put(KEY, digest(names));
    return new Basis(all, columns, script, ignoresDeletes, types, columnIds, excluded);
  }

  boolean keepsDeleted() {
    return digest(true).equals(settings.get(KEEP_DELETED));
  }

  /** Whether the source had a column of this name, be it stored or excluded. */
  boolean hasColumn(String name) {
    return Stream.concat(
            columns.keySet().stream(), excluded.stream().map(ColumnExclusions.Entry::name))
        .anyMatch(known -> Names.same(known, name));
  }

  /** Whether {@code ids} are of the same table, so that they tell renamed columns from new ones. */
  boolean sharesColumnIds(Map<String, String> ids) {
    return !Collections.disjoint(new HashSet<>(columnIds.values()), ids.values());
  }

  /** Whether {@code types} has changed, and only by entries for columns that had none. */
  boolean addsTypesTo(Basis saved) {
    return !Objects.equals(settings.get(TYPES), saved.settings.get(TYPES))
        && types.entrySet().containsAll(saved.types.entrySet());
  }

  boolean isOfFiles() {
    return digest("").equals(settings.get(URL));
  }

  /** The first thing that changed since {@code saved}, fit to follow "because". */
  Optional<String> changeSince(Basis saved) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      // A server that moves must not cost a script dataset the rows that only it still holds.
      // Nor must a value that needs a new entry in "types": its stored rows are converted.
      boolean counts =
          !(script
              && (setting.getKey().equals(URL)
                  || (setting.getKey().equals(TYPES) && addsTypesTo(saved))));
      if (counts && !setting.getValue().equals(saved.settings.get(setting.getKey()))) {
        return Optional.of(setting.getKey() + " changed");
      }
    }
    return columnChangeSince(saved);
  }

  Optional<String> columnChangeSince(Basis saved) {
    Optional<String> gone =
        saved.columns.keySet().stream()
            .filter(column -> !columns.containsKey(column))
            .findFirst()
            .map("column \"%s\" is gone"::formatted);
    for (Map.Entry<String, String> column : columns.entrySet()) {
      String before = saved.columns.get(column.getKey());
      if (before == null) {
        return Optional.of(
            "column \"%s\" is new".formatted(column.getKey())
                + gone.map(" and "::concat).orElse(""));
      }
      if (!before.equals(column.getValue())) {
        return Optional.of(
            "column \"%s\" changed from %s to %s"
                .formatted(column.getKey(), before, column.getValue()));
      }
    }
    if (gone.isPresent()) {
      return gone;
    }
    return List.copyOf(columns.keySet()).equals(List.copyOf(saved.columns.keySet()))
        ? Optional.empty()
        : Optional.of("the order of its columns changed");
  }

  /** Other engines can read a snapshot's summary, so it holds no SQL and no URL. */
  private static String digest(@Nullable Object setting) {
    byte[] text = Objects.toString(setting, "").strip().getBytes(StandardCharsets.UTF_8);
    return Long.toHexString(UUID.nameUUIDFromBytes(text).getLeastSignificantBits());
  }
}
