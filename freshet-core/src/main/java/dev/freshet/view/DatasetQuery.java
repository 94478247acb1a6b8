package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Result;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.UserQuery;
import dev.freshet.store.Version;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A user's query, checked, with the dataset that each of its table names stands for. */
public final class DatasetQuery implements Derivation {
  private static final Pattern FILE_NAME =
      Pattern.compile("(?is).*([/\\\\].*|\\.(csv|tsv|parquet|jsonl?|xlsx|gz|db))");

  private final String sql;
  private final UserQuery query;
  private final Map<UserQuery.Table, DatasetName> names = new LinkedHashMap<>();

  private DatasetQuery(
      Engine engine, String sql, Collection<DatasetName> known, boolean bareNames) {
    this.sql = sql;
    try (Session session = engine.session()) {
      this.query = new UserQuery(session, sql);
    }
    query.tables().forEach(table -> names.put(table, resolve(table, known, bareNames)));
  }

  /**
   * For a query that runs once, where a name that only one dataset has needs no folder.
   *
   * @throws UsageException with the cause in lower case
   */
  public static DatasetQuery adHoc(Engine engine, String sql, Collection<DatasetName> known) {
    return new DatasetQuery(engine, sql, known, true);
  }

  /**
   * For a view, whose names have folders, so that a dataset defined later cannot change them.
   *
   * @throws UsageException with the cause in lower case
   */
  public static DatasetQuery ofView(Engine engine, String sql, Collection<DatasetName> known) {
    return new DatasetQuery(engine, sql, known, false);
  }

  @Override
  public List<DatasetName> inputs() {
    return names.values().stream().distinct().sorted().toList();
  }

  @Override
  public String text() {
    return sql;
  }

  @Override
  public boolean varies() {
    return Functions.varying(query.tree()).isPresent();
  }

  @Override
  public DatasetQuery over(Map<DatasetName, Version> versions) {
    return this;
  }

  /** Runs it in a sandbox that can read these versions, and lasts as long as {@code reader}. */
  public <T> T read(
      Engine engine, Map<DatasetName, Version> versions, BiFunction<Session, Result, T> reader) {
    return read(engine, versions, List.of(), reader);
  }

  /** The same, where {@code reader} may also write some files. */
  public <T> T read(
      Engine engine,
      Map<DatasetName, Version> versions,
      List<Path> outputs,
      BiFunction<Session, Result, T> reader) {
    query.requireWithinLimits(engine);
    if (outputs.isEmpty()) {
      return Sandbox.reusing(
          engine,
          files(versions.values()),
          names.keySet(),
          sandbox -> reader.apply(sandbox.session(), bind(sandbox, versions)));
    }
    List<Path> files = Stream.concat(files(versions.values()).stream(), outputs.stream()).toList();
    try (Sandbox sandbox = Sandbox.forReading(engine, files)) {
      return reader.apply(sandbox.session(), bind(sandbox, versions));
    }
  }

  void expose(Sandbox sandbox, Map<DatasetName, Version> versions) {
    exposeRelations(
        sandbox,
        name -> {
          Version version = Objects.requireNonNull(versions.get(name));
          return "(" + version.typed(version.rows().sqlIn(sandbox.session())) + ")";
        });
  }

  void exposeRelations(Sandbox sandbox, Function<DatasetName, String> relations) {
    sandbox.useStatistics(query.joinsOnlyInner());
    names.forEach((table, name) -> sandbox.expose(table, relations.apply(name)));
  }

  Result bind(Sandbox sandbox, Map<DatasetName, Version> versions) {
    expose(sandbox, versions);
    try {
      return new Result(sandbox.session(), query.relation());
    } catch (FreshetException e) {
      throw new UsageException(FreshetException.describe(e), e);
    }
  }

  static List<Path> files(Collection<Version> versions) {
    return versions.stream().flatMap(version -> version.rows().files().stream()).toList();
  }

  UserQuery parsed() {
    return query;
  }

  DatasetName dataset(UserQuery.Table table) {
    return Objects.requireNonNull(names.get(table));
  }

  private static DatasetName resolve(
      UserQuery.Table table, Collection<DatasetName> known, boolean bareNames) {
    boolean bare = table.folder().isEmpty();
    List<DatasetName> namesakes =
        known.stream().filter(dataset -> Names.same(dataset.name(), table.name())).toList();
    for (DatasetName dataset : namesakes) {
      if (bare
          ? bareNames && namesakes.size() == 1
          : Names.same(dataset.folder(), table.folder())) {
        return dataset;
      }
    }
    String spellings = String.join(" or ", namesakes.stream().map(DatasetQuery::spell).toList());
    if (!namesakes.isEmpty()) {
      String problem = bare ? "\"%s\" needs its folder" : "there is no dataset \"%s\"";
      throw new UsageException(problem.formatted(table) + ". Write " + spellings);
    }
    if (bare && FILE_NAME.matcher(table.name()).matches()) {
      throw new UsageException(
          "there is no dataset \"" + table + "\", and SQL may not read files. Load it first");
    }
    List<String> candidates =
        known.stream().map(dataset -> bare ? dataset.name() : dataset.toString()).toList();
    throw new UsageException(
        "there is no dataset \"%s\". %s"
            .formatted(
                table,
                Names.suggest(table.toString(), candidates, "See what there is: freshet list")));
  }

  private static String spell(DatasetName dataset) {
    return spell(dataset.folder()) + "." + spell(dataset.name());
  }

  private static String spell(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\d_]*") ? name : Sql.identifier(name);
  }
}
