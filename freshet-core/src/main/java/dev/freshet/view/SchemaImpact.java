package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Result;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.store.Version;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the dependents that fail if a dataset gets other columns. It binds queries, and reads no
 * rows.
 */
public final class SchemaImpact {
  private final Engine engine;
  private final Definitions definitions;
  private final Lineage lineage;
  private final BiFunction<Dataset, DatasetName, Optional<Version>> findInput;

  /** {@code findInput} gives the version that a dataset reads under an input's name. */
  public SchemaImpact(
      Engine engine,
      Definitions definitions,
      Lineage lineage,
      BiFunction<Dataset, DatasetName, Optional<Version>> findInput) {
    this.engine = engine;
    this.definitions = definitions;
    this.lineage = lineage;
    this.findInput = findInput;
  }

  /** The cause for each dependent, direct or not, that binds now and would then fail. */
  public Map<DatasetName, String> findBrokenDependents(DatasetName changed, List<Column> columns) {
    Map<DatasetName, List<Column>> newColumns = new HashMap<>(Map.of(changed, columns));
    Map<DatasetName, String> causes = new TreeMap<>();
    Set<DatasetName> dependents = Lineage.reach(List.of(changed), this::listDependents);
    dependents.remove(changed);
    // A project's copy is not ordered after its origin, but no catalog dataset reads a project's.
    List<DatasetName> ordered =
        lineage.inOrder(dependents).stream()
            .sorted(Comparator.comparing(name -> definitions.isProject(name.folder())))
            .toList();
    for (DatasetName name : ordered) {
      Dataset dataset = definitions.dataset(name);
      List<Column> before;
      try {
        before = bindColumns(dataset, Map.of());
      } catch (FreshetException _) {
        // It already fails, has an input that is not loaded, or takes its columns from rows.
        continue;
      }
      try {
        List<Column> after = bindColumns(dataset, newColumns);
        newColumns.put(name, after);
        if (dataset.definition().derivesFromDatasets()) {
          DeclaredKey.of(after, dataset.definition().key());
        }
        if (lineage.query(name).inputs().contains(changed)) {
          findChangedType(dataset, changed, columns).ifPresent(cause -> causes.put(name, cause));
        }
        ColumnTypeGuard.findIncompatibleChange(before, after)
            .ifPresent(cause -> causes.putIfAbsent(name, cause));
      } catch (FreshetException e) {
        causes.put(name, FreshetException.describe(e));
      }
    }
    return causes;
  }

  /** A column that the query names, and that would compare differently. */
  private Optional<String> findChangedType(
      Dataset dataset, DatasetName input, List<Column> columns) {
    String text = Names.key(lineage.query(dataset.name()).text());
    List<Column> named =
        columns.stream()
            .filter(
                column ->
                    Pattern.compile(
                            "(?<!\\w)" + Pattern.quote(Names.key(column.name())) + "(?!\\w)")
                        .matcher(text)
                        .find())
            .toList();
    return ColumnTypeGuard.findIncompatibleChange(
        findInput.apply(dataset, input).orElseThrow().columns(), named);
  }

  private Stream<DatasetName> listDependents(DatasetName input) {
    return Stream.concat(
        lineage.readers(input).stream(),
        definitions.datasets().keySet().stream()
            .filter(name -> definitions.origin(name).equals(Optional.of(input))));
  }

  private List<Column> bindColumns(Dataset dataset, Map<DatasetName, List<Column>> newColumns) {
    Derivation derivation = lineage.query(dataset.name());
    Map<DatasetName, Version> versions = derivation.pin(input -> findInput.apply(dataset, input));
    Function<DatasetName, String> relations =
        input ->
            formatEmptyRelation(
                newColumns.getOrDefault(
                    input, Objects.requireNonNull(versions.get(input)).columns()));
    try (Sandbox sandbox = Sandbox.forReading(engine, List.of())) {
      DatasetQuery query =
          switch (derivation) {
            case DatasetQuery sql -> sql;
            case StepQuery steps -> steps.compileOver(sandbox, relations);
          };
      query.exposeRelations(sandbox, relations);
      return new Result(sandbox.session(), query.parsed().relation()).columns();
    }
  }

  private static String formatEmptyRelation(List<Column> columns) {
    return "(select %s limit 0)"
        .formatted(
            Sql.list(
                columns,
                column -> {
                  ColumnType type =
                      column.type().equals(ColumnType.NUMERIC) ? ColumnType.DOUBLE : column.type();
                  return StoredTypes.toQuery("null::" + StoredTypes.stored(type), type)
                      + " as "
                      + Sql.identifier(column.name());
                }));
  }
}
