package dev.freshet.http.web;

import dev.freshet.UsageException;
import dev.freshet.definition.Names;
import dev.freshet.definition.Schedule;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Times of day on chosen weekdays, days of the month and months: the part of cron that needs no
 * knowledge of it. An empty list stands for all.
 */
public record Calendar(
    List<String> times, List<String> weekdays, List<String> days, List<String> months) {
  public static final List<String> WEEKDAYS =
      List.of("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");
  public static final Calendar NIGHTLY =
      new Calendar(List.of("02:00"), List.of(), List.of(), List.of());

  private static final Pattern CRON =
      Pattern.compile(
          "([\\d,]+) ([\\d,]+) (\\*|[\\d,]+) (\\*|[\\d,]+) (\\*|(?:(?:"
              + String.join("|", WEEKDAYS)
              + "),?)+)");

  /** Empty if the expression says more than a calendar can. */
  public static Optional<Calendar> of(@Nullable String cron) {
    Matcher fields = CRON.matcher(Show.text(cron));
    if (!fields.matches()) {
      return Optional.empty();
    }
    List<String> times =
        items(fields.group(2)).stream()
            .flatMap(
                hour ->
                    items(fields.group(1)).stream()
                        .map(
                            minute ->
                                StringUtils.leftPad(hour, 2, '0')
                                    + ":"
                                    + StringUtils.leftPad(minute, 2, '0')))
            .toList();
    return Optional.of(
        new Calendar(
            times, items(fields.group(5)), items(fields.group(3)), items(fields.group(4))));
  }

  /** When a schedule fires, in words. */
  public static String describe(Schedule schedule) {
    return of(schedule.cron())
        .map(calendar -> calendar + (schedule.zone() == null ? "" : " " + schedule.zone()))
        .orElse(Show.sentence(schedule.timing()));
  }

  /** The same calendar in a form in which equal ones are {@link #equals}. */
  Calendar sortValues() {
    return new Calendar(
        sortDistinct(times), sortDistinct(weekdays), sortDistinct(days), sortDistinct(months));
  }

  private static List<String> sortDistinct(List<String> values) {
    return values.stream().distinct().sorted().toList();
  }

  String cron() {
    if (times.isEmpty()
        || !times.stream().allMatch(time -> time.matches("([01]\\d|2[0-3]):[0-5]\\d"))) {
      throw new UsageException("Give at least one time of day, like 02:00");
    }
    List<String> hours =
        times.stream().map(time -> time.substring(0, 2)).distinct().sorted().toList();
    List<String> minutes =
        times.stream().map(time -> time.substring(3)).distinct().sorted().toList();
    if (hours.size() * minutes.size() != Set.copyOf(times).size()) {
      throw new UsageException(
          "The times of one schedule share their minutes, like 06:30 and 18:30. Give the others a"
              + " schedule of their own");
    }
    return Stream.of(minutes, hours, days, months, weekdays)
        .map(
            field ->
                field.isEmpty()
                    ? "*"
                    : field.stream()
                        .map(item -> item.replaceFirst("^0(?=\\d)", ""))
                        .collect(Collectors.joining(",")))
        .collect(Collectors.joining(" "));
  }

  private static List<String> items(String field) {
    return field.equals("*")
        ? List.of()
        : Stream.of(StringUtils.split(field, ','))
            .map(item -> item.replaceFirst("^0+(?=\\d)", ""))
            .toList();
  }

  public static String month(int number) {
    return Month.of(number).getDisplayName(TextStyle.SHORT, Locale.ENGLISH);
  }

  @Override
  public String toString() {
    String when =
        Stream.of(
                weekdays.stream()
                    .map(day -> Show.sentence(Names.key(day)))
                    .collect(Collectors.joining(", ")),
                days.isEmpty() ? "" : "day " + String.join(", ", days))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(" and "));
    return (when.isEmpty() ? "Daily" : Show.sentence(when))
        + (months.isEmpty()
            ? ""
            : " in "
                + months.stream()
                    .map(number -> month(Integer.parseInt(number)))
                    .collect(Collectors.joining(", ")))
        + " at "
        + String.join(", ", times);
  }
}
