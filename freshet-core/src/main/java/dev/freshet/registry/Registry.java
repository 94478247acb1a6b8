package dev.freshet.registry;

import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a home remembers apart from its datasets' rows. Safe for many threads and processes. */
public final class Registry implements AutoCloseable {
  private static final String CONNECTION = "connection";
  private static final String FOLDER = "folder";
  private static final String DATASET = "dataset";

  private static final String GLOBAL = "global";

  /** Smaller corrections of the clock are waited out, so that no schedule fires twice. */
  private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(1);

  private record Parsed(long revision, Definitions definitions) {}

  private record Entry(String kind, String name, String body) {}

  private final Database database;
  private final RunLog runs;
  private final ScheduleStates schedules;
  private final Outbox outbox;
  private final Clock clock;
  private volatile @Nullable Parsed parsed;

  private Registry(Database database, Home home, Clock clock) {
    this.clock = clock;
    this.schedules = new ScheduleStates(database, this::revise);
    this.outbox = new Outbox(database);
    this.database = database;
    this.runs = new RunLog(database, home.locks(), this::definitions);
  }

  public static Registry open(Home home) {
    return open(home, Clock.systemUTC());
  }

  /** New schedules start at the time that the clock shows. */
  public static Registry open(Home home, Clock clock) {
    Database database = new Database(home.registry());
    try {
      Migrations.apply(database, home);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    return new Registry(database, home, clock);
  }

  /**
   * Does work that reads and writes this registry, whole or not at all. Other writers wait for it,
   * so it must not wait for a source or a lock.
   */
  public <T> T transaction(Supplier<T> work) {
    return database.transaction(work);
  }

  /** What is defined at this moment. It is the same object for as long as nothing changes. */
  public Definitions definitions() {
    long revision = database.query("select number from revision", row -> row.getLong(1)).get(0);
    Parsed last = parsed;
    if (last == null || last.revision() != revision) {
      last = new Parsed(revision, readDefinitions());
      parsed = last;
    }
    return last.definitions();
  }

  private Definitions readDefinitions() {
    Definitions global = Definitions.NONE;
    Map<String, ConnectionDefinition> connections = new HashMap<>();
    Map<String, FolderDefinition> folders = new HashMap<>();
    Map<DatasetName, DatasetDefinition> datasets = new HashMap<>();
    for (Entry entry :
        database.query(
            "select kind, name, body from definitions",
            row -> new Entry(row.getString(1), row.getString(2), row.getString(3)))) {
      switch (entry.kind()) {
        case CONNECTION ->
            connections.put(entry.name(), Json.read(entry.body(), ConnectionDefinition.class));
        case FOLDER -> folders.put(entry.name(), Json.read(entry.body(), FolderDefinition.class));
        case GLOBAL -> global = Json.read(entry.body(), Definitions.class);
        default ->
            datasets.put(
                DatasetName.parse(entry.name()), Json.read(entry.body(), DatasetDefinition.class));
      }
    }
    return new Definitions(
        connections, folders, datasets, global.schedules(), global.notifications());
  }

  /** Replaces all definitions, and forgets what was known about those that have gone. */
  public void define(Definitions next) {
    database.atomically(
        () -> {
          Definitions previous = definitions();
          previous.datasets().keySet().stream()
              .filter(name -> !next.datasets().containsKey(name))
              .forEach(runs::forget);
          previous.connections().keySet().stream()
              .filter(name -> !next.connections().containsKey(name))
              .forEach(
                  name ->
                      database.execute(
                          "delete from discoveries where connection = ?", Names.key(name)));
          charts().retain(next.folders().keySet());
          database.execute("delete from definitions");
          insert(CONNECTION, next.connections());
          insert(FOLDER, next.folders());
          insert(DATASET, next.datasets());
          insert(GLOBAL, Map.of(GLOBAL, next.without(c -> true, f -> true, d -> true)));
          schedules.follow(previous, next, clock.instant());
          outbox.follow(next);
          revise();
        });
  }

  private void revise() {
    // Not counted up: a number that was rolled back must not come again.
    database.execute("update revision set number = random()");
  }

  private void insert(String kind, Map<?, ?> definitions) {
    definitions.forEach(
        (name, definition) ->
            database.execute(
                "insert into definitions values (?, ?, ?)",
                kind,
                name.toString(),
                Json.write(definition)));
  }

  /** A secret as it is stored, encrypted. */
  public Optional<byte[]> secret(String name) {
    return database
        .query("select sealed from secrets where name = ?", row -> row.getBytes(1), name)
        .stream()
        .findFirst();
  }

  public void saveSecret(String name, byte[] sealed) {
    database.execute("replace into secrets values (?, ?)", name, sealed);
  }

  /** Deletes all other secrets. */
  public void retainSecrets(Set<String> names) {
    database.execute(
        "delete from secrets where name not in (select value from json_each(?))",
        Json.write(names));
  }

  public ScheduleStates schedules() {
    return schedules;
  }

  /**
   * Sets the times of schedules and last results that were saved by a clock that ran ahead to
   * {@code now}.
   */
  public void clampFutureTimes(Instant now) {
    Instant limit = now.plus(MAX_CLOCK_SKEW);
    schedules.clampTimes(limit, now);
    runs.clampTimes(limit, now);
  }

  public Outbox outbox() {
    return outbox;
  }

  /** The version of its tables that this Freshet writes. */
  public static int schema() {
    return Migrations.count();
  }

  /**
   * Writes it all to a new file, and lets no one change it until {@code meanwhile} has ended too.
   */
  public <T> T copyTo(Path file, Supplier<T> meanwhile) {
    return database.transaction(
        () -> {
          database.copyTo(file);
          return meanwhile.get();
        });
  }

  public RunLog runs() {
    return runs;
  }

  public Accounts accounts() {
    return new Accounts(database);
  }

  public Credentials credentials() {
    return new Credentials(database);
  }

  public SavedCharts charts() {
    return new SavedCharts(database);
  }

  public Journal journal() {
    return new Journal(database);
  }

  public Address address() {
    return new Address(database);
  }

  /** What a connection held when it was last discovered. */
  public Optional<Inventory> inventory(String connection) {
    return database
        .query(
            "select body from discoveries where connection = ?",
            row -> Json.read(row.getString(1), Inventory.class),
            Names.key(connection))
        .stream()
        .findFirst();
  }

  /** Saves what a connection holds now, and returns what was saved before. */
  public Optional<Inventory> replaceInventory(String connection, Inventory inventory) {
    String key = Names.key(connection);
    return database.transaction(
        () -> {
          Optional<Inventory> previous = inventory(connection);
          database.execute("replace into discoveries values (?, ?)", key, Json.write(inventory));
          return previous;
        });
  }

  @Override
  public void close() {
    runs.abandon();
    database.close();
  }
}
