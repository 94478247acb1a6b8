package dev.freshet.source.jdbc;

import dev.freshet.Cancellation;
import dev.freshet.source.Share;
import dev.freshet.source.WaitPolicy;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.batch.Transfer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a share of another process's snapshot, on a connection whose slot that process holds. */
public final class SharedRead implements Transfer.Part {
  private final Share share;
  private final Dialect dialect;
  private final Failures failures;
  private volatile @Nullable Link link;

  public SharedRead(Share share, Address address, Dialect dialect) {
    this.share = share;
    this.dialect = dialect;
    this.failures = new Failures(address, dialect);
  }

  @Override
  public void produce(Batch batch) {
    try (Connection connection = connect()) {
      Link own = new Link(share.connection(), connection, dialect);
      own.setWaitPolicy(
          new WaitPolicy(
              Duration.ofSeconds(share.lockTimeoutSeconds()),
              Duration.ofSeconds(share.stallTimeoutSeconds()),
              WaitPolicy.Listener.NONE));
      link = own;
      try (Cancellation.Watch watch = own.cutIfDeaf(Cancellation.current())) {
        own.runMonitored(
            "a table",
            _ -> {
              own.watchBatch(batch);
              dialect.readShare(
                  own, share.invitation(), new BoundSql(share.sql(), share.values()), batch);
              return true;
            });
      }
    } catch (SQLException e) {
      throw failures.running(e, share.values(), false);
    }
  }

  private Connection connect() {
    try {
      return dialect.connect();
    } catch (SQLException e) {
      throw failures.connecting(e);
    }
  }

  @Override
  public void cancel() {
    Optional.ofNullable(link).ifPresent(Link::cancel);
  }
}
