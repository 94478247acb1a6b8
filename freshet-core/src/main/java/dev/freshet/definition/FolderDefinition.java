package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a group of datasets. Null is a setting that the user left out.
 *
 * @param project whether it is a project, and so no part of the catalog
 * @param excludeTables patterns for the tables that {@code sync} adds only when it is told to
 * @param excludeColumns patterns for the columns that its tables leave out, whenever they appear
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record FolderDefinition(
    @Nullable Boolean project,
    @Nullable String parent,
    @Nullable Boolean inGlobalUpdate,
    @Nullable Boolean consistent,
    @Nullable Executor executor,
    List<String> excludeTables,
    List<String> excludeColumns,
    List<Schedule> schedules) {

  public static final FolderDefinition DEFAULTS =
      new FolderDefinition(null, null, null, null, null, List.of(), List.of(), List.of());
  public static final FolderDefinition PROJECT =
      new FolderDefinition(true, null, null, null, null, List.of(), List.of(), List.of());

  public FolderDefinition withoutParent() {
    return new FolderDefinition(
        project,
        null,
        inGlobalUpdate,
        consistent,
        executor,
        excludeTables,
        excludeColumns,
        schedules);
  }

  /** The same settings, with the exclusions of {@code stored} whose keys are not {@code given}. */
  public FolderDefinition inheritExclusions(FolderDefinition stored, Predicate<String> given) {
    return excluding(
        given.test("exclude_tables") ? List.of() : stored.excludeTables,
        given.test("exclude_columns") ? List.of() : stored.excludeColumns);
  }

  /** The same settings, with more tables and columns left out. */
  public FolderDefinition excluding(List<String> tables, List<String> columns) {
    return new FolderDefinition(
        project,
        parent,
        inGlobalUpdate,
        consistent,
        executor,
        Stream.concat(excludeTables.stream(), tables.stream()).distinct().toList(),
        Stream.concat(excludeColumns.stream(), columns.stream()).distinct().toList(),
        schedules);
  }
}
