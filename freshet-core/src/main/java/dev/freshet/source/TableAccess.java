package dev.freshet.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a table the connection's user can read.
 *
 * @param denial why no part of it is readable, as in {@code the user has no SELECT privilege on it}
 * @param deniedColumns the columns that the user may not select, where it may select others
 */
public record TableAccess(@Nullable String denial, List<String> deniedColumns) {
  public static final TableAccess FULL = new TableAccess(null, List.of());

  public static TableAccess denied(String reason) {
    return new TableAccess(reason, List.of());
  }

  public static TableAccess withoutColumns(List<String> deniedColumns) {
    return new TableAccess(null, List.copyOf(deniedColumns));
  }

  public boolean isReadable() {
    return denial == null;
  }
}
