package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.access.Locations;
import dev.freshet.access.Login;
import dev.freshet.app.SyncReport.Skipped;
import dev.freshet.definition.Checks;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Names;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunReport;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.SourceTable;
import dev.freshet.strategy.UpdateOptions;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Defines what is missing to mirror a database in a folder, all or nothing, and then updates. */
public final class Sync {
  /**
   * What to mirror.
   *
   * @param login its URL may also be the name of a connection
   * @param into null for a folder named after the database
   * @param excludeColumns patterns that the folder keeps from now on
   * @param typeDefaults those that it gives replace the connection's
   */
  public record Request(
      Login login,
      @Nullable Integer maxConnections,
      @Nullable String into,
      TableChoice choice,
      List<String> excludeColumns,
      TypeDefaults typeDefaults) {}

  private record Defined(String folder, Set<DatasetName> datasets, List<Skipped> skipped) {}

  private record Target(String folder, String connection, ConnectionDefinition definition) {}

  private static final Pattern DATA_FILE =
      Pattern.compile("(?i)[^:]*\\.(?:csv|tsv|xlsx|parquet|jsonl)(?:\\.gz)?");

  private final Freshet freshet;
  private final Request request;

  public Sync(Freshet freshet, Request request) {
    this.freshet = freshet;
    this.request = request;
  }

  public SyncReport run(Updates updates) {
    Defined defined = define();
    RunReport report =
        updates.run(
            freshet.definitions(),
            "sync " + defined.folder(),
            new Targets(Set.of(), defined.datasets()),
            Set.of(),
            UpdateOptions.BY_POLICY);
    return new SyncReport(report, defined.skipped());
  }

  private Defined define() {
    Guard guard = freshet.guard();
    if (!guard.isAdmin()) {
      Login login = request.login();
      if (!guard.clearance().may(Right.USE, login.url())
          || login.user() != null
          || login.password() != null
          || request.maxConnections() != null
          || !request.typeDefaults().equals(TypeDefaults.NONE)) {
        guard.requireAdmin(
            "define connections. Give the name of one that you were granted, and no login");
      }
      guard.requireFill(Objects.requireNonNullElse(request.into(), login.url()));
    }
    try {
      Definitions defined = freshet.definitions();
      Target target = target(defined);
      Source source = freshet.source(target.connection(), target.definition());
      List<SourceTable> all = source.tables();
      List<SourceTable> chosen =
          request.choice().from(all, defined.folder(target.folder()).excludeTables());
      if (chosen.isEmpty()) {
        throw new FreshetException(
            all.isEmpty()
                ? "the database shows no tables. Check its name, and the user's privileges"
                : "no table is left. Check --exclude and the folder's exclude_tables, or add"
                    + " --views");
      }
      List<SourceTable> readable =
          chosen.stream().filter(table -> table.access().isReadable()).toList();
      if (readable.isEmpty()) {
        throw new FreshetException(
            "no table is readable. Check the user's privileges. Skipped "
                + Redefinition.few(
                    chosen.stream()
                        .flatMap(table -> Skipped.of(table).stream())
                        .map(Skipped::describe)
                        .toList()));
      }
      requireColumnsToExclude(source, chosen);
      new Redefinition(freshet, now -> edit(now, target, all, readable)).keepingData();
      Map<DatasetName, Optional<SourceTable>> mirrored =
          new Mirror(freshet.definitions(), target.folder(), target.connection(), all).datasets();
      return new Defined(
          target.folder(), toUpdate(mirrored, chosen), listSkipped(mirrored, chosen));
    } catch (FreshetException e) {
      throw e.whileTrying("sync");
    }
  }

  /**
   * A table that has a dataset is never skipped: its update fails, so that it is not taken as
   * fresh.
   */
  private static List<Skipped> listSkipped(
      Map<DatasetName, Optional<SourceTable>> mirrored, List<SourceTable> chosen) {
    return chosen.stream()
        .filter(table -> table.access().isReadable() || !mirrored.containsValue(Optional.of(table)))
        .flatMap(table -> Skipped.of(table).stream())
        .toList();
  }

  private Target target(Definitions defined) {
    Login login = request.login();
    if (login.url().isBlank()) {
      throw new UsageException("the URL is empty");
    }
    if (DATA_FILE.matcher(login.url()).matches()) {
      throw new UsageException(
          "that is a data file, not a database. Run: freshet load FILE --as FOLDER.NAME");
    }
    ConnectionDefinition given =
        new Locations(Path.of(""))
            .anchor("URL", ConnectionDefinition.of(login.url(), login.user(), login.password()));
    String folder;
    Optional<String> known;
    if (defined.connections().containsKey(login.url())) {
      known = Optional.of(defined.connectionName(login.url()));
      folder = Objects.requireNonNullElse(request.into(), known.get());
      given =
          given.withLogin(defined.connection(login.url()).url(), given.user(), given.password());
    } else {
      requireNoMistypedName(login.url(), defined);
      DatabaseUrl url = url(given);
      folder = request.into() != null ? request.into() : url.folderName().orElseThrow(Sync::noName);
      known = connectionTo(url, folder, defined);
    }
    Checks.folderFault(folder)
        .ifPresent(
            fault -> {
              throw new UsageException(fault + ". Name the folder with --into");
            });
    List<String> inFolder = connectionsOf(folder, defined);
    if (!inFolder.isEmpty() && !known.map(inFolder::contains).orElse(false)) {
      throw new UsageException(
          "folder %s holds tables of another database, through connection %s. Choose another folder with --into"
              .formatted(folder, inFolder.get(0)));
    }
    if (known.isPresent()) {
      return new Target(folder, known.get(), merge(defined.connection(known.get()), given));
    }
    boolean taken = defined.connections().containsKey(folder);
    String name = taken ? Mirror.numbered(folder, defined.connections()::containsKey) : folder;
    return new Target(folder, name, merge(given, given));
  }

  /** A bare word could be a SQLite file, but if there is none it was meant as a connection. */
  private static void requireNoMistypedName(String word, Definitions defined) {
    if (word.matches("[\\p{L}\\p{N}_ -]+") && !new File(word).exists()) {
      String advice = "Give a URL like postgresql://user@host/database, or a SQLite file's path";
      throw new UsageException(
          "there is no connection or file \"%s\". %s"
              .formatted(word, Names.suggest(word, defined.connections().keySet(), advice)));
    }
  }

  private static UsageException noName() {
    return new UsageException("the URL names no database. Add one, or name a folder with --into");
  }

  /** A connection to that database which the folder uses, or which has the folder's name. */
  private Optional<String> connectionTo(DatabaseUrl url, String folder, Definitions defined) {
    List<String> candidates = new ArrayList<>(connectionsOf(folder, defined));
    if (defined.connections().containsKey(folder)) {
      candidates.add(defined.connectionName(folder));
    }
    return candidates.stream().filter(name -> leadsTo(defined.connection(name), url)).findFirst();
  }

  private boolean leadsTo(ConnectionDefinition connection, DatabaseUrl url) {
    try {
      return url(connection).isSameAs(url);
    } catch (FreshetException unresolved) {
      return false;
    }
  }

  private DatabaseUrl url(ConnectionDefinition connection) {
    String bare = new Login(connection.url(), null, null).separated().url();
    return new DatabaseUrl(freshet.secrets().resolve(connection.withLogin(bare, null, null)).url());
  }

  private static List<String> connectionsOf(String folder, Definitions defined) {
    return defined.allDatasets().stream()
        .filter(dataset -> Names.same(dataset.name().folder(), folder))
        .filter(dataset -> dataset.definition().table() != null)
        .flatMap(dataset -> Optional.ofNullable(dataset.definition().connection()).stream())
        .distinct()
        .map(defined::connectionName)
        .toList();
  }

  /** What the request gives replaces what is stored. A stored password stays with its user. */
  private ConnectionDefinition merge(ConnectionDefinition stored, ConnectionDefinition given) {
    Login old = new Login(stored.url(), stored.user(), stored.password()).separated();
    Login fresh = new Login(given.url(), given.user(), given.password()).separated();
    boolean sameUser = fresh.user() == null || fresh.user().equals(old.user());
    Integer limit = request.maxConnections();
    if (limit != null && limit < 1) {
      throw new UsageException("--max-connections must be at least 1");
    }
    return stored
        .withLogin(
            old.url(),
            sameUser ? old.user() : fresh.user(),
            sameUser && fresh.password() == null ? old.password() : fresh.password())
        .withMaxConnections(limit == null ? stored.maxConnections() : limit)
        .withTypeDefaults(mergeTypeDefaults(stored.typeDefaults()));
  }

  private @Nullable TypeDefaults mergeTypeDefaults(@Nullable TypeDefaults stored) {
    TypeDefaults given = request.typeDefaults();
    if (given.equals(TypeDefaults.NONE)) {
      return stored;
    }
    TypeDefaults old = Objects.requireNonNullElse(stored, TypeDefaults.NONE);
    return new TypeDefaults(
        given.numeric() == null ? old.numeric() : given.numeric(),
        given.array() == null ? old.array() : given.array());
  }

  private void requireColumnsToExclude(Source source, List<SourceTable> tables) {
    List<String> unmatched = new ArrayList<>(request.excludeColumns());
    if (unmatched.isEmpty()) {
      return;
    }
    TreeSet<String> seen = new TreeSet<>();
    try (Snapshot snapshot = source.snapshot(List.of())) {
      for (SourceTable table : tables) {
        for (SourceColumn column : columns(snapshot, table)) {
          seen.add(column.name());
          unmatched.removeIf(
              glob -> Glob.matchesColumn(glob, TableChoice.datasetName(table), column.name()));
        }
        if (unmatched.isEmpty()) {
          return;
        }
      }
    }
    String glob = unmatched.get(0);
    throw new UsageException(
        "--exclude-columns \"%s\" matches no column. %s"
            .formatted(glob, Names.suggest(glob, seen, "Check its spelling")));
  }

  /** A table that cannot be described fails by itself when it is updated. */
  private static List<SourceColumn> columns(Snapshot snapshot, SourceTable table) {
    try {
      return snapshot.describe(new Relation.Table(table.reference())).columns();
    } catch (PassingFault e) {
      throw e;
    } catch (FreshetException unreadable) {
      return List.of();
    }
  }

  private Definitions edit(
      Definitions now, Target target, List<SourceTable> all, List<SourceTable> chosen) {
    if (!Names.same(target(now).connection(), target.connection())) {
      throw new FreshetException("another command has just changed the definitions. Try again");
    }
    String folder = target.folder();
    FolderDefinition before = now.folder(folder);
    FolderDefinition after = before.excluding(request.choice().exclude(), request.excludeColumns());
    return now.with(
        new Definitions(
            Map.of(target.connection(), target.definition()),
            after.equals(before) ? Map.of() : Map.of(folder, after),
            new Mirror(now, folder, target.connection(), all).missing(chosen)));
  }

  /**
   * Without --tables, also the datasets that an earlier sync chose, and those that lost their
   * table.
   */
  private Set<DatasetName> toUpdate(
      Map<DatasetName, Optional<SourceTable>> mirrored, List<SourceTable> chosen) {
    TableChoice choice = request.choice();
    Set<DatasetName> names = new TreeSet<>();
    mirrored.forEach(
        (name, table) -> {
          if (choice.tables().isEmpty()
              ? table.filter(choice::excludes).isEmpty()
              : table.filter(chosen::contains).isPresent()) {
            names.add(name);
          }
        });
    return names;
  }
}
