package dev.freshet.engine;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A DuckDB instance of its own for users' SQL, which reaches only the files that it was given and
 * whose settings are locked. DuckDB lets every allowed file be written too, so users' text runs
 * only as a {@link UserQuery}, through {@link #readOnly}.
 */
public final class Sandbox implements AutoCloseable {
  private final Session session;

  private Sandbox(Session session) {
    this.session = session;
  }

  /** For a query whose rows come in its own order. */
  public static Sandbox forReading(Engine engine, Collection<Path> files) {
    List<String> settings = new ArrayList<>(List.of("set global preserve_insertion_order = true"));
    engine
        .querySpill()
        .ifPresent(bytes -> settings.add("set max_temp_directory_size = '" + bytes + "B'"));
    return open(engine, files, settings);
  }

  /**
   * Like {@link #forReading}, in one that may have served an earlier query of just these files and
   * tables. The work must {@link #expose} each of the tables, and no other.
   */
  public static <T> T reusing(
      Engine engine,
      Collection<Path> files,
      Set<UserQuery.Table> tables,
      Function<Sandbox, T> work) {
    return engine
        .warm()
        .use(
            new WarmSandboxes.Reach(Set.copyOf(files), Set.copyOf(tables)),
            () -> forReading(engine, files),
            work);
  }

  Sandbox sibling() {
    return new Sandbox(session.sibling());
  }

  /** For a query whose rows Freshet then writes into a directory. */
  public static Sandbox forWriting(Engine engine, Collection<Path> files, Path directory) {
    return open(
        engine,
        files,
        List.of("set allowed_directories = [" + spellings(List.of(directory)) + "]"));
  }

  private static Sandbox open(Engine engine, Collection<Path> files, List<String> settings) {
    Session session = engine.newInstance();
    try {
      settings.forEach(session::execute);
      session.execute("set parquet_metadata_cache = true");
      session.execute("set allowed_paths = [" + spellings(files) + "]");
      session.execute("set enable_external_access = false");
      session.execute("set allowed_configs = ['disabled_optimizers']");
      session.execute("set lock_configuration = true");
      return new Sandbox(session);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** DuckDB checks a path both before and after it expands wildcards. */
  private static String spellings(Collection<Path> paths) {
    List<String> literals = new ArrayList<>();
    for (Path path : paths) {
      literals.add(Sql.literal(path.toString()));
      literals.add(Sql.path(path));
    }
    return String.join(", ", literals.stream().distinct().toList());
  }

  /** A query as a table. DuckDB refuses it there if any part of it writes. */
  public static String readOnly(String query) {
    return "query(" + Sql.literal(query) + ")";
  }

  /** Makes a relation in Freshet's own SQL readable under the name that a query uses for it. */
  public void expose(UserQuery.Table table, String relation) {
    String schema = Sql.identifier(table.schema());
    session.execute("create schema if not exists " + schema);
    session.execute(
        "create or replace view %s.%s as from %s"
            .formatted(schema, Sql.identifier(table.name()), relation));
  }

  /**
   * Says whether DuckDB may simplify queries by what it knows of their values, which saves about a
   * fifth of their time. Version 2.0 then takes an outer or anti join with an empty side to have no
   * rows, and drops every group of a {@code having sum(x) > 0} above it.
   */
  public void useStatistics(boolean use) {
    session.execute("set disabled_optimizers = '" + (use ? "" : "statistics_propagation") + "'");
  }

  public Session session() {
    return session;
  }

  @Override
  public void close() {
    session.close();
  }
}
