package dev.freshet.http.web;

import dev.freshet.app.Datasets;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Method;
import dev.freshet.definition.Names;
import dev.freshet.registry.RunLog;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Values as pages show them. */
public final class Show {
  private static final Pattern STARTS_WITH_NAME = Pattern.compile("[^\\s._]*+[._]\\S");

  private static final int LONGEST_CELL = 300;

  private Show() {}

  public static String number(@Nullable Number value) {
    return value == null ? "–" : String.format(Locale.ROOT, "%,d", value.longValue());
  }

  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String seconds(double seconds) {
    if (seconds < 60) {
      return String.format(Locale.ROOT, seconds < 10 ? "%.2f s" : "%.0f s", seconds);
    }
    long whole = (long) seconds;
    return whole < 3_600
        ? whole / 60 + " min " + whole % 60 + " s"
        : whole / 3_600 + " h " + whole % 3_600 / 60 + " min";
  }

  public static String duration(RunLog.Run run) {
    Instant end =
        run.finished() == null && !run.state().hasEnded() ? Instant.now() : run.finished();
    return end == null ? "–" : seconds(Duration.between(run.started(), end).toMillis() / 1e3);
  }

  /** Like {@code 5 min ago} or {@code in 2 h}. */
  public static String relative(Instant time) {
    Duration distance = Duration.between(Instant.now(), time);
    long seconds = distance.abs().toSeconds();
    if (seconds < 5) {
      return distance.isNegative() ? "just now" : "now";
    }
    String span =
        seconds < 60
            ? seconds + " s"
            : seconds < 7_200
                ? seconds / 60 + " min"
                : seconds < 172_800 ? seconds / 3_600 + " h" : seconds / 86_400 + " days";
    return distance.isNegative() ? span + " ago" : "in " + span;
  }

  public static String time(Instant time, ZoneId zone) {
    return DateTimeFormatter.ofPattern("EEE d MMM uuuu, HH:mm:ss", Locale.ENGLISH)
        .format(time.atZone(zone));
  }

  /** An enum's constant as a word, like {@code not loaded}. */
  public static String word(@Nullable Enum<?> constant) {
    return constant == null ? "" : Names.key(constant.name()).replace('_', ' ');
  }

  public static String title(Enum<?> constant) {
    return sentence(word(constant));
  }

  public static String sentence(@Nullable String text) {
    return text == null
        ? ""
        : (STARTS_WITH_NAME.matcher(text).lookingAt() ? text : StringUtils.capitalize(text));
  }

  public static String text(@Nullable Object value) {
    return value == null ? "" : value.toString();
  }

  public static String cell(String value) {
    return StringUtils.abbreviate(value, "…", LONGEST_CELL);
  }

  public static String method(@Nullable Method method, @Nullable String strategy) {
    return method == null ? "–" : title(method) + (strategy == null ? "" : " (" + strategy + ")");
  }

  /** Rows that went count against those that came. */
  public static String added(long net) {
    return number(net) + " record(s) added";
  }

  /** The class that colours a state. */
  public static String tone(Enum<?> state) {
    return switch (state.name()) {
      case "OK", "SUCCEEDED", "EQUAL", "REPAIRED", "ACTIVE", "ADDED" -> "good";
      case "FAILED", "DIFFERENT", "DROPPED" -> "bad";
      case "STALE", "UPDATE_WAITING", "CANCELLED", "PAUSED", "CHANGED" -> "warn";
      case "RUNNING", "QUEUED", "WAITING", "DUE" -> "busy";
      default -> "idle";
    };
  }

  public static String state(Enum<?> state) {
    return state.name().equals("OK") ? "Fresh" : title(state);
  }

  /** Where a dataset's rows come from, in a few words. */
  public static String origin(Datasets.Info dataset) {
    DatasetDefinition definition = dataset.definition();
    return switch (dataset.kind()) {
      case TABLE -> "Table " + definition.table() + " of " + definition.connection();
      case QUERY -> "Query table on " + definition.connection();
      case FILE -> "File " + FilenameUtils.getName(definition.file());
      case COPY ->
          dataset.origin() == null ? "Project copy" : "Project copy of " + dataset.origin();
      case VIEW -> definition.from() == null ? "View" : "Steps on " + definition.from();
    };
  }
}
