package dev.freshet.strategy;

import dev.freshet.definition.Method;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks of each dataset's update.
 *
 * @param method null to go by the dataset's policy
 * @param where limits the update to the rows that match
 * @param table another source table, to read this once
 * @param force whether to go past the shrink limit, and discard data that only the copy has
 * @param repair whether to compare every row, trusting no saved state
 * @param scheduledFull whether a schedule with {@code method: full} asks, which opts in to
 *     discarding the rows that a script has retained
 */
public record UpdateOptions(
    @Nullable Method method,
    @Nullable String where,
    @Nullable String table,
    boolean force,
    boolean repair,
    boolean scheduledFull) {
  public static final UpdateOptions BY_POLICY = new UpdateOptions(null, null, null, false, false);

  public UpdateOptions(
      @Nullable Method method,
      @Nullable String where,
      @Nullable String table,
      boolean force,
      boolean repair) {
    this(method, where, table, force, repair, false);
  }

  public UpdateOptions withScheduledFull() {
    return new UpdateOptions(Method.FULL, where, table, force, repair, true);
  }

  /** Whether it asks for more than to bring the dataset up to date. */
  public boolean insists() {
    return method == Method.FULL || where != null || table != null || repair;
  }

  /** A full update, with the same force. */
  public UpdateOptions inFull() {
    return new UpdateOptions(Method.FULL, null, table, force, false, scheduledFull);
  }
}
