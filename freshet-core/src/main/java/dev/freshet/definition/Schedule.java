package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When to update a dataset, a folder or all: one of {@code at}, {@code every} and {@code cron}.
 * Null is a setting left out.
 *
 * @param method null to go by each dataset's policy
 * @param end the first moment at which it no longer fires
 * @param runs how many times it fires
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Schedule(
    String name,
    @Nullable Method method,
    @Nullable Moment at,
    @Nullable Period every,
    @Nullable String cron,
    @Nullable Moment start,
    @Nullable Moment end,
    @Nullable Integer runs,
    @Nullable String zone) {

  public Schedule {
    name = Objects.requireNonNullElse(name, "");
  }

  public ZoneId zoneOr(ZoneId machine) {
    return zone == null ? machine : ZoneId.of(zone);
  }

  /** What is wrong with its timing, by the key at fault. */
  public Map<String, String> faults() {
    Map<String, String> faults = new LinkedHashMap<>();
    if (Stream.of(at, every, cron).filter(Objects::nonNull).count() != 1) {
      faults.put(cron == null ? "every" : "cron", "it needs exactly one of at, every, cron");
    } else if (every != null && every.count() == 0) {
      faults.put("every", "every must be at least 1s");
    } else if (at != null && (start != null || end != null || runs != null)) {
      faults.put("at", "at fires once, so start, end and runs do not apply. Remove them");
    } else if (cron != null) {
      try {
        Cron.parse(cron);
      } catch (UsageException e) {
        faults.put("cron", FreshetException.describe(e));
      }
    }
    if (end != null && runs != null) {
      faults.put("runs", "end and runs cannot both be set. Keep one");
    } else if (runs != null && runs < 1) {
      faults.put("runs", "runs must be at least 1");
    }
    try {
      ZoneId own = zoneOr(ZoneId.systemDefault());
      if (start != null && end != null && !end.in(own).isAfter(start.in(own))) {
        faults.put("end", "end must be after start");
      }
    } catch (DateTimeException e) {
      String advice =
          Names.suggest(
              String.valueOf(zone), ZoneId.getAvailableZoneIds(), "Name one like Europe/Berlin");
      faults.put("zone", "there is no zone \"" + zone + "\". " + advice);
    }
    return faults;
  }

  /** Like {@code every 15m}. */
  public String timing() {
    String when = at != null ? "at " + at : every != null ? "every " + every : "cron " + cron;
    return zone == null ? when : when + " " + zone;
  }

  /** Whether {@code other} has the same timing, however its times and its zone are written. */
  public boolean hasSameTiming(Schedule other) {
    return normalizeTiming().equals(other.normalizeTiming());
  }

  private List<@Nullable Object> normalizeTiming() {
    ZoneId zoneId = zoneOr(ZoneId.systemDefault());
    return Arrays.asList(
        truncateToSecond(at, zoneId),
        every,
        cron,
        truncateToSecond(start, zoneId),
        truncateToSecond(end, zoneId),
        runs,
        zoneId);
  }

  private static @Nullable ZonedDateTime truncateToSecond(@Nullable Moment moment, ZoneId zoneId) {
    return moment == null ? null : moment.in(zoneId).withNano(0);
  }
}
