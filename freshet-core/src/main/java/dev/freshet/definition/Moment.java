package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.freshet.UsageException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** A time as users write it: a date, perhaps a time of day, and perhaps an offset from UTC. */
public record Moment(String text) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Moment parse(String text) {
    Moment moment = new Moment(text.strip());
    try {
      moment.in(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw new UsageException(
          "\"" + text + "\" is not a time. Write it like 2030-01-31 02:00 or 2030-01-31T02:00:00Z");
    }
    return moment;
  }

  /** The zone counts unless it has an offset of its own. A date alone is the start of that day. */
  public ZonedDateTime in(ZoneId zone) {
    return hasOffset()
        ? OffsetDateTime.parse(iso()).atZoneSameInstant(zone)
        : local(zone).atZone(zone);
  }

  /** What it reads on a zone's clocks, even if they skip that time. */
  public LocalDateTime local(ZoneId zone) {
    return hasOffset() ? in(zone).toLocalDateTime() : LocalDateTime.parse(iso());
  }

  private boolean hasOffset() {
    return iso().matches("\\d{4}-.*T.*[Z+-].*");
  }

  private String iso() {
    if (!text.matches("\\d{4}-.*")) {
      throw new DateTimeException("no year of four digits");
    }
    return text.contains(":") ? text.replaceFirst(" ", "T").replace(" ", "") : text + "T00:00";
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }
}
