package dev.freshet.engine;

import dev.freshet.FreshetException;
import dev.freshet.lock.Locks;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The DuckDB instance that runs Freshet's own SQL. It starts on first use. */
public final class Engine implements AutoCloseable {
  static final String MEMORY_VARIABLE = "FRESHET_MEMORY";
  private static final int MEGABYTES_PER_CORE = 200;

  /** Enough to compare values of 100 MB. */
  private static final int ROOMY_MEGABYTES = 1000;

  private final Path spill;
  private final Locks locks;
  private final String id = UUID.randomUUID().toString();
  private final Locks.Lock alive;
  private @Nullable Session root;
  private volatile int megabytes =
      Math.max(2, Runtime.getRuntime().availableProcessors()) * MEGABYTES_PER_CORE + 100;
  private final WarmSandboxes warm = new WarmSandboxes();
  private boolean callsBack;
  private boolean closed;
  private volatile long querySpill;

  /**
   * Starts nothing yet.
   *
   * @param spill a directory that exists, for work that outgrows memory
   */
  public Engine(Path spill, Locks locks) {
    this.spill = spill;
    this.locks = locks;
    this.alive = locks.acquire(lockName(id), () -> {});
  }

  private static String lockName(String id) {
    return "engine " + id;
  }

  /**
   * Whether an entry of the spill directory belongs to no engine that is still open, in any
   * process.
   */
  public boolean isAbandoned(Path entry) {
    Optional<Locks.Lock> free =
        locks.tryAcquire(
            lockName(StringUtils.substringBefore(spill.relativize(entry).toString(), '.')));
    free.ifPresent(Locks.Lock::close);
    return free.isPresent();
  }

  /** A path in the spill directory that nothing has yet. */
  public Path newTemporaryPath() {
    return spill.resolve(id + "." + UUID.randomUUID());
  }

  /** Bounds the disk that each later query may spill to, so that none can fill it. */
  public void limitQuerySpill(long bytes) {
    querySpill = bytes;
  }

  WarmSandboxes warm() {
    return warm;
  }

  OptionalLong querySpill() {
    return querySpill == 0 ? OptionalLong.empty() : OptionalLong.of(querySpill);
  }

  /** Starts on another thread, while the caller reads definitions and connects to sources. */
  public void startAhead() {
    new Thread(this::startUnlessClosed).start();
  }

  private synchronized void startUnlessClosed() {
    try {
      if (!closed) {
        session().close();
      }
    } catch (EngineException e) {
      // The first real use fails in the same way, and reports it.
    }
  }

  public synchronized Session session() {
    if (root == null) {
      root = newInstance();
    }
    return root.sibling();
  }

  /** For the SQL of this engine's sessions. No sandbox can call it. */
  public synchronized Callback callback(Function<String, @Nullable String> function) {
    if (!callsBack) {
      try (Session session = session()) {
        session.installCallbacks();
      }
      callsBack = true;
    }
    return new Callback(function);
  }

  /** The first session of a new instance, which ends when its last session does. */
  Session newInstance() {
    Properties settings = new Properties();
    settings.setProperty("memory_limit", memoryLimit());
    settings.setProperty("temp_directory", newTemporaryPath().toString());
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("enable_external_file_cache", "false");
    settings.setProperty("preserve_insertion_order", "false");
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    try {
      Session session =
          new Session((DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings));
      session.execute("set global TimeZone = 'UTC'");
      session.execute("set global Calendar = 'gregorian'");
      return session;
    } catch (SQLException e) {
      throw new EngineException(e);
    }
  }

  private String memoryLimit() {
    return Objects.requireNonNullElse(System.getenv(MEMORY_VARIABLE), megabytes + "MB");
  }

  /**
   * Whether work that failed like this deserves a second try, for which a small default memory
   * limit has now been raised.
   */
  public synchronized boolean makesRoomAfter(Throwable failure) {
    EngineException cause = ExceptionUtils.throwableOfType(failure, EngineException.class);
    if (cause == null
        || !cause.isOutOfMemory()
        || System.getenv(MEMORY_VARIABLE) != null
        || megabytes > ROOMY_MEGABYTES) {
      return false;
    }
    megabytes = ROOMY_MEGABYTES;
    try (Session session = session()) {
      session.execute("set global memory_limit = '" + memoryLimit() + "'");
    }
    return true;
  }

  /** Does work that can be repeated, with that second try. */
  public <T> T withRoom(Supplier<T> work) {
    try {
      return work.get();
    } catch (FreshetException e) {
      if (!makesRoomAfter(e)) {
        throw e;
      }
      return work.get();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    warm.close();
    if (root != null) {
      root.close();
      root = null;
      callsBack = false;
    }
    alive.close();
  }
}
