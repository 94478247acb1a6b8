package dev.freshet.definition;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinition;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.freshet.UsageException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/** The readings of a clock that a cron expression matches. It knows nothing of zones. */
public final class Cron {
  private static final CronParser UNIX =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final CronParser UNIX_BOTH_DAY_FIELDS =
      new CronParser(createConjunctiveDefinition());
  private static final CronParser QUARTZ =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.QUARTZ));

  private final ExecutionTime times;
  private final boolean everyHour;

  private Cron(ExecutionTime times, boolean everyHour) {
    this.times = times;
    this.everyHour = everyHour;
  }

  /** Takes five fields as in Unix, or six or seven as in Quartz. */
  public static Cron parse(String text) {
    String[] fields = text.strip().split("\\s+", -1);
    if (fields.length < 5 || fields.length > 7) {
      throw invalid(text, "it needs five fields as in Unix, or six or seven as in Quartz");
    }
    boolean unix = fields.length == 5;
    Cron cron;
    boolean matches;
    try {
      cron =
          new Cron(
              ExecutionTime.forCron(selectParser(fields).parse(String.join(" ", fields))),
              fields[unix ? 1 : 2].matches("\\*|[*0]/1|0-23"));
      matches = cron.after(LocalDate.EPOCH.atStartOfDay()).isPresent();
    } catch (RuntimeException e) {
      throw invalid(
          text,
          String.valueOf(e.getMessage())
              .replaceFirst("^Failed to parse [^.]*\\. ", "")
              .replaceFirst("(?s).*Both, a day-of-week.*", "one of the two day fields must be ?")
              .replaceFirst("[.!]$", ""));
    }
    if (!matches) {
      throw invalid(text, "no day matches it");
    }
    return cron;
  }

  /** As in Unix cron, a day must match both day fields if either starts with {@code *}. */
  private static CronParser selectParser(String[] fields) {
    if (fields.length > 5) {
      return QUARTZ;
    }
    return fields[2].startsWith("*") || fields[4].startsWith("*") ? UNIX_BOTH_DAY_FIELDS : UNIX;
  }

  private static CronDefinition createConjunctiveDefinition() {
    CronDefinitionBuilder builder = CronDefinitionBuilder.defineCron();
    CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX)
        .getFieldDefinitions()
        .forEach(builder::register);
    return builder.matchDayOfWeekAndDayOfMonth().instance();
  }

  public Optional<LocalDateTime> after(LocalDateTime time) {
    return times
        .nextExecution(time.withNano(0).atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime);
  }

  /** Whether it sets a pace, and not a time of day. */
  public boolean matchesEveryHour() {
    return everyHour;
  }

  private static UsageException invalid(String text, String why) {
    return new UsageException(
        "cron \"%s\" is invalid: %s. An example: \"0 2 * * MON-FRI\"".formatted(text, why));
  }
}
