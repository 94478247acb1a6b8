package dev.freshet.source.jdbc;

import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why a driver failed.
 *
 * @param message the source's own words, without the driver's decoration
 * @param advice the remediation as a sentence with no final period, or null for that of {@code
 *     kind}
 */
public record Problem(Kind kind, String message, @Nullable String advice) {
  public Problem(Kind kind, String message) {
    this(kind, message, null);
  }

  public static final Problem WRITES =
      new Problem(Kind.SQL, "the SQL writes, but a source is only read");
  public static final Problem TABLE_CHANGED =
      new Problem(Kind.BUSY, "a table was truncated or altered during the read. Try again");

  /** What the user would have to put right. */
  public enum Kind {
    NETWORK,
    /** Nothing: the server is starting or full, or another session was in the way. */
    BUSY,
    /** A wait for a lock exceeded its timeout. */
    LOCK_TIMEOUT,
    LOGIN,
    DATABASE,
    PRIVILEGE,
    /** A column that is unknown or ambiguous. */
    COLUMN,
    /** Any other mistake in a statement. */
    SQL,
    OTHER
  }

  /** Whether the same work may well succeed a little later. */
  boolean passes() {
    return kind == Kind.NETWORK || kind == Kind.BUSY || kind == Kind.LOCK_TIMEOUT;
  }

  /** Goes by the standard's SQLSTATE classes. */
  public static Problem of(SQLException failure) {
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    Kind kind =
        switch (state.length() < 2 ? "" : state.substring(0, 2)) {
          case "08" -> Kind.NETWORK;
          case "28" -> Kind.LOGIN;
          case "40" -> Kind.BUSY;
          case "3D" -> Kind.DATABASE;
          case "42" -> state.equals("42S22") ? Kind.COLUMN : Kind.SQL;
          // H2's own state for an ambiguous column.
          default -> state.equals("90059") ? Kind.COLUMN : Kind.OTHER;
        };
    return new Problem(kind, Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }
}
