package dev.freshet.source.jdbc.sqlite;

import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Transaction;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.sqlite.SQLiteErrorCode;

/** One read transaction, which has a stamp if nobody wrote while it began. */
record SqliteTransaction(OffsetDateTime time, Optional<String> stamp) implements Transaction {
  /** Pass the file's stamp from before the connection was opened, as the file may be replaced. */
  static Transaction begin(Link link, Path file, Optional<String> opened) throws SQLException {
    // As CURRENT_TIMESTAMP gives it, so that no later row is stamped with an earlier time.
    OffsetDateTime time = OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
    Optional<Long> frames = committedFrames(link);
    link.connection().setAutoCommit(false);
    // The snapshot starts with the first read.
    link.list("select 1 from sqlite_schema limit 1", row -> true);
    return new SqliteTransaction(
        time,
        opened
            .filter(stamp -> opened.equals(FileStamp.of(file)))
            .flatMap(stamp -> frames.map(count -> stamp + count)));
  }

  @Override
  public boolean hasSingleWriter() {
    return true;
  }

  /** In a write-ahead log, a commit becomes visible only after its last write to the file. */
  private static Optional<Long> committedFrames(Link link) throws SQLException {
    try {
      return link.list(
              "pragma wal_checkpoint(noop)",
              row ->
                  row.getInt(1) == 0
                      ? Optional.of(Math.max(0, row.getLong(2)))
                      : Optional.<Long>empty())
          .get(0);
    } catch (SQLException refused) {
      if (refused.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
        throw refused;
      }
      return Optional.empty();
    }
  }
}
