package dev.freshet.schedule;

import dev.freshet.definition.Notification;
import dev.freshet.registry.Outbox.Notice;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What one delivery tells, which is also a webhook's body.
 *
 * @param text one line that sums it up
 */
record Message(String text, List<Notice> events) {
  static Message of(List<Notice> notices) {
    Map<Notification.Event, List<Notice>> byEvent = new EnumMap<>(Notification.Event.class);
    notices.forEach(
        notice -> byEvent.computeIfAbsent(notice.event(), first -> new ArrayList<>()).add(notice));
    List<String> parts = new ArrayList<>();
    byEvent.forEach(
        (event, some) -> {
          long count = some.stream().map(Notice::dataset).distinct().count();
          parts.add((count == 1 ? some.get(0).dataset() : count + " datasets") + " " + verb(event));
        });
    return new Message("Freshet: " + String.join(", ", parts), notices);
  }

  /** A paragraph for each event. */
  String details() {
    return events.stream().map(Message::paragraph).collect(Collectors.joining("\n"));
  }

  private static String paragraph(Notice notice) {
    return "%s %s at %s%s\n%s"
        .formatted(
            notice.dataset(),
            verb(notice.event()),
            notice.time().truncatedTo(ChronoUnit.SECONDS),
            notice.run() == null ? "" : ", in run " + notice.run(),
            notice.message() == null ? "" : notice.message() + "\n");
  }

  private static String verb(Notification.Event event) {
    return switch (event) {
      case FAILED -> "failed";
      case STALE -> "became stale";
      case RECOVERED -> "recovered";
    };
  }
}
