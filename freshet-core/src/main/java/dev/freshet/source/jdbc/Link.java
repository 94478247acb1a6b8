package dev.freshet.source.jdbc;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.source.Value;
import dev.freshet.source.WaitPolicy;
import dev.freshet.source.batch.Batch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A connection with one statement at a time: starting one closes the last. One thread uses it, and
 * any other may cancel what it is running.
 */
public final class Link {
  /** Makes a value of the current row. */
  @FunctionalInterface
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Stops what the source is doing for a connection. */
  @FunctionalInterface
  public interface Stopper {
    void cancel() throws SQLException;
  }

  /** An operation on a connection. */
  @FunctionalInterface
  public interface Work<T> {
    T on(Link link) throws SQLException;
  }

  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(3);

  private final Connection connection;
  private final Dialect dialect;
  private @Nullable Statement statement;
  private @Nullable Stopper stopper;
  private volatile boolean cut;
  private volatile WaitPolicy waitPolicy = WaitPolicy.DEFAULT;

  private final String sourceName;
  private final AtomicLong statementCount = new AtomicLong();
  private volatile @Nullable String sourceLockLimit;
  private volatile String subject = "";
  private volatile @Nullable String lockSubject;
  private volatile @Nullable Batch batch;
  private volatile boolean stalled;

  Link(String sourceName, Connection connection, Dialect dialect) {
    this.sourceName = sourceName;
    this.connection = connection;
    this.dialect = dialect;
  }

  public Connection connection() {
    return connection;
  }

  /** The timeouts of the snapshot that uses this connection. */
  public WaitPolicy getWaitPolicy() {
    return waitPolicy;
  }

  void setWaitPolicy(WaitPolicy policy) {
    waitPolicy = policy;
    sourceLockLimit = null;
  }

  /** Applies the timeouts of the connection whose snapshot this one has joined. */
  void copyTimeouts(Link owner) {
    waitPolicy = owner.waitPolicy;
    sourceLockLimit = owner.sourceLockLimit;
  }

  /**
   * Names the source's own limit on lock waits, where that is shorter than the policy's.
   *
   * @param setting such as {@code statement_timeout = 5s}
   */
  public void setSourceLockLimit(String setting) {
    sourceLockLimit = setting;
  }

  /** What the current operation reads, such as {@code table orders}. */
  public String getSubject() {
    return subject;
  }

  /** Whether the last operation exceeded the stall timeout. */
  public boolean isStalled() {
    return stalled;
  }

  /** Counts the rows that arrive in {@code target} as progress of the current operation. */
  void watchBatch(Batch target) {
    batch = target;
  }

  /**
   * Runs {@code work} under the wait policy. After the stall timeout its statement is cancelled,
   * and the connection is aborted if the source does not react to that.
   *
   * @param workSubject what it reads, such as {@code table orders}
   * @throws PassingFault if a wait exceeds its timeout
   */
  <T> T runMonitored(String workSubject, Work<T> work) throws SQLException {
    subject = workSubject;
    stalled = false;
    WaitMonitor monitor =
        WaitMonitor.start(waitPolicy, this::describeWait, this::getProgress, this::stopStalledWork);
    try (monitor) {
      return work.on(this);
    } catch (SQLException e) {
      Optional<String> stalledWait = monitor.getStalledWait();
      if (stalledWait.isPresent()) {
        throw Timeouts.createStallError(stalledWait.get(), waitPolicy);
      }
      throw rethrowLockTimeout(workSubject, e);
    } finally {
      batch = null;
    }
  }

  /**
   * Runs {@code work}, and reports any wait in it as a wait for a lock.
   *
   * @param lockedObject such as {@code table orders}
   * @throws PassingFault if it fails with a {@link Problem.Kind#LOCK_TIMEOUT}
   */
  public <T> T awaitLock(String lockedObject, Work<T> work) throws SQLException {
    lockSubject = lockedObject;
    try {
      return work.on(this);
    } catch (SQLException e) {
      throw stalled ? e : rethrowLockTimeout(lockedObject, e);
    } finally {
      lockSubject = null;
    }
  }

  /** Returns {@code failure} unless it is a lock timeout. */
  private SQLException rethrowLockTimeout(String lockedObject, SQLException failure) {
    if (dialect.problem(failure).kind() == Problem.Kind.LOCK_TIMEOUT) {
      throw Timeouts.createLockError(describeLockWait(lockedObject), waitPolicy, sourceLockLimit);
    }
    return failure;
  }

  private String describeLockWait(String lockedObject) {
    return "a lock on " + lockedObject + " of " + sourceName;
  }

  private String describeWait() {
    String lockedObject = lockSubject;
    return lockedObject != null
        ? describeLockWait(lockedObject)
        : "data from " + subject + " of " + sourceName;
  }

  /** A batch that waits for the engine counts as progress, since the source is not the cause. */
  private long getProgress() {
    Batch target = batch;
    if (target == null) {
      return statementCount.get();
    }
    return target.isFlushing() ? System.nanoTime() : statementCount.get() + target.totalBytes();
  }

  private void stopStalledWork(WaitMonitor monitor) {
    Daemons.POOL.execute(
        () -> {
          if (!monitor.awaitClose(CANCEL_TIMEOUT)) {
            abortConnection();
          }
        });
    synchronized (this) {
      if (monitor.isOpen()) {
        stalled = true;
        cancel();
      }
    }
  }

  /** A new statement, for SQL in which the driver is to take nothing for a placeholder. */
  public Statement statement() throws SQLException {
    finish();
    Statement plain = track(connection.createStatement());
    plain.setEscapeProcessing(false);
    return plain;
  }

  /** A new statement with its values bound. */
  public PreparedStatement prepare(BoundSql sql) throws SQLException {
    PreparedStatement prepared = prepare(sql.text());
    int index = 1;
    for (Value value : sql.values()) {
      dialect.bind(prepared, index++, value);
    }
    return prepared;
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    finish();
    return track(connection.prepareStatement(sql));
  }

  public void execute(String sql) throws SQLException {
    statement().execute(sql);
  }

  /** Runs one of the dialect's own queries. */
  public <T> List<T> list(String sql, Row<T> row, String... parameters) throws SQLException {
    PreparedStatement prepared = prepare(sql);
    for (int i = 0; i < parameters.length; i++) {
      prepared.setString(i + 1, parameters[i]);
    }
    return list(prepared.executeQuery(), row);
  }

  /** Reads a result to its end, and closes it. */
  public static <T> List<T> list(ResultSet result, Row<T> row) throws SQLException {
    try (result) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(row.read(result));
      }
      return rows;
    }
  }

  /** Says how to cancel work that is not a JDBC statement, until the next statement starts. */
  public synchronized void onCancel(Stopper how) {
    stopper = how;
  }

  /** Asks the source to stop the current statement, if there is one. */
  public synchronized void cancel() {
    try {
      if (stopper != null && !cut) {
        stopper.cancel();
      }
    } catch (SQLException e) {
      // The statement then runs to its end, or has ended already.
    }
  }

  /** Until the watch closes, cuts the connection if stopped work gets no answer from the source. */
  Cancellation.Watch cutIfDeaf(Cancellation cancellation) {
    return cancellation.onStop(CANCEL_TIMEOUT, this::abortConnection);
  }

  private void abortConnection() {
    try {
      cut = true;
      dialect.cut(connection);
    } catch (SQLException e) {
      // The driver cannot, so the wait goes on.
    }
  }

  private <S extends Statement> S track(S started) {
    statement = started;
    statementCount.incrementAndGet();
    onCancel(started::cancel);
    return started;
  }

  /** Closes the current statement. No cancellation meant for it is sent after this. */
  void finish() throws SQLException {
    synchronized (this) {
      stopper = null;
    }
    Statement last = statement;
    statement = null;
    if (last != null) {
      last.close();
    }
  }
}
