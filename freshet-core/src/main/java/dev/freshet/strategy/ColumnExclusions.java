package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Names;
import dev.freshet.source.Description;
import dev.freshet.source.SourceColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a source's columns are stored. An excluded column stays excluded when the source
 * renames it, because each update saves what it excluded.
 */
final class ColumnExclusions {
  /**
   * An excluded column, as saved with the dataset's state.
   *
   * @param excludedAs the name that the exclusion matches, which the column may have lost since
   * @param name its name at the last update
   * @param id see {@link Description#getColumnIds}
   */
  record Entry(
      String excludedAs, String name, @Nullable String id, int position, String sourceType) {}

  private final DatasetDefinition definition;
  private final Predicate<String> excludedByFolder;
  private final SourceNames names;
  private final Map<String, String> ids;
  private final Map<SourceColumn, String> excluded = new LinkedHashMap<>();

  ColumnExclusions(
      Dataset dataset, List<String> folderPatterns, Description source, Optional<Basis> saved) {
    this.definition = dataset.definition();
    this.excludedByFolder =
        column ->
            folderPatterns.stream()
                .anyMatch(glob -> Glob.matchesColumn(glob, dataset.name().name(), column));
    this.names = new SourceNames(source);
    this.ids = source.getColumnIds();
    if (definition.columns().isEmpty()) {
      for (SourceColumn column : names.columns()) {
        if (isExcludedName(column.name())) {
          excluded.put(column, column.name());
        }
      }
      saved.ifPresent(
          basis ->
              followRenames(
                  basis,
                  !folderPatterns.isEmpty()
                      || definition.exclude().stream().anyMatch(ColumnExclusions::isPattern)));
      definition.exclude().forEach(this::excludeNamedColumn);
    }
  }

  private boolean isExcludedName(String name) {
    return excludedByFolder.test(name)
        || definition.exclude().stream()
            .anyMatch(entry -> isPattern(entry) ? Glob.matches(entry, name) : entry.equals(name));
  }

  private static boolean isPattern(String entry) {
    return entry.contains("*") || entry.contains("?");
  }

  /** A name that matches nothing fails: the column may have been renamed before it was recorded. */
  private void excludeNamedColumn(String entry) {
    if (!isPattern(entry) && (names.find(entry).isPresent() || !excluded.containsValue(entry))) {
      SourceColumn named = names.get(entry, "exclude");
      names.columns().stream()
          .filter(column -> column.name().equals(named.name()))
          .forEach(column -> excluded.put(column, entry));
    }
  }

  private void followRenames(Basis saved, boolean hasPatterns) {
    if (saved.ignoresDeletes() == null && hasPatterns) {
      requireNoColumnAmongStoredOnes(saved);
    }
    boolean sameTable = saved.sharesColumnIds(ids);
    for (Entry entry : saved.excluded()) {
      if (isExcludedName(entry.excludedAs())) {
        (sameTable ? findById(entry) : findWithoutId(entry, saved))
            .ifPresent(column -> excluded.putIfAbsent(column, entry.excludedAs()));
      }
    }
  }

  /**
   * Format 1 did not record the excluded columns. An added column comes last, so a new one before a
   * stored one was probably there already, and excluded under another name.
   */
  private void requireNoColumnAmongStoredOnes(Basis saved) {
    List<SourceColumn> known =
        names.columns().stream().filter(column -> saved.hasColumn(names.of(column))).toList();
    if (known.size() < saved.columns().size()) {
      return;
    }
    for (SourceColumn column : names.columns().subList(0, known.getLast().position())) {
      if (!known.contains(column) && !excluded.containsKey(column)) {
        throw new FreshetException(
            "the new column \"%s\" may be an excluded column under another name. Exclude it, or store it by listing the columns under \"columns\""
                .formatted(column.name()));
      }
    }
  }

  private Optional<SourceColumn> findById(Entry entry) {
    return names.columns().stream()
        .filter(column -> entry.id() != null && entry.id().equals(ids.get(column.name())))
        .findFirst();
  }

  /**
   * Without ids, a new column with the position and type of the excluded one is taken for it. Fails
   * if a new column may or may not be that one.
   */
  private Optional<SourceColumn> findWithoutId(Entry entry, Basis saved) {
    Optional<SourceColumn> sameName = names.find(entry.name());
    List<SourceColumn> added =
        names.columns().stream().filter(column -> !saved.hasColumn(names.of(column))).toList();
    List<SourceColumn> candidates =
        added.stream().filter(column -> !isExcludedName(column.name())).toList();
    Optional<SourceColumn> inPlace =
        candidates.stream()
            .filter(
                column ->
                    column.position() == entry.position()
                        && column.sourceType().equals(entry.sourceType()))
            .findFirst();
    if (sameName.isEmpty()) {
      // A new column that is excluded by its own name accounts for the missing one.
      if (inPlace.isEmpty() && !candidates.isEmpty() && candidates.equals(added)) {
        throw createAmbiguityError(entry, candidates.getFirst());
      }
      return inPlace;
    }
    int position = sameName.get().position();
    if (inPlace.isEmpty() || position < entry.position()) {
      return sameName;
    }
    if (!added.containsAll(names.columns().subList(entry.position(), position))) {
      // It was renamed, and its name was given to a column behind others.
      return inPlace;
    }
    if (position == names.columns().size() - 1) {
      throw createAmbiguityError(entry, inPlace.get());
    }
    return sameName;
  }

  private static FreshetException createAmbiguityError(Entry entry, SourceColumn added) {
    return new FreshetException(
        ("the new column \"%s\" may be the excluded column \"%s\" under another name. Exclude the"
             + " new name too, or store it by listing the columns under \"columns\" or by removing"
             + " the exclusion of \"%s\"")
            .formatted(added.name(), entry.name(), entry.excludedAs()));
  }

  List<SourceColumn> getStoredColumns() {
    return definition.columns().isEmpty()
        ? names.columns().stream().filter(column -> !excluded.containsKey(column)).toList()
        : definition.columns().stream().map(name -> names.get(name, "columns")).distinct().toList();
  }

  List<Entry> getEntries() {
    return names.columns().stream()
        .filter(excluded::containsKey)
        .map(
            column ->
                new Entry(
                    Objects.requireNonNull(excluded.get(column)),
                    names.of(column),
                    ids.get(column.name()),
                    column.position(),
                    column.sourceType()))
        .toList();
  }

  /** A sentence for the report about each column that is excluded under an earlier name. */
  List<String> describeRenames() {
    return excluded.entrySet().stream()
        .filter(
            entry ->
                !Names.same(entry.getKey().name(), entry.getValue())
                    && !Names.same(names.of(entry.getKey()), entry.getValue()))
        .map(
            entry ->
                "Column \"%s\" stays excluded: it was renamed from \"%s\". Add the new name to the exclusion"
                    .formatted(entry.getKey().name(), entry.getValue()))
        .toList();
  }
}
