package dev.freshet.source;

import org.jspecify.annotations.Nullable;

/**
 * The settings of a connection that its dialect applies to each session.
 *
 * @param timeZone the zone in which the source evaluates SQL, or null to ask the source
 * @param mayBlockWriters whether a read may block the source's writers where it has no snapshots
 */
public record SessionOptions(@Nullable String timeZone, boolean mayBlockWriters) {
  public static final SessionOptions DEFAULTS = new SessionOptions(null, false);
}
