package dev.freshet.definition;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for schedules, for the limits on a dataset's updates, and for notifications. */
final class ScheduleChecks {
  private static final int MOST_RETRIES = 100;
  private static final String ADDRESS = "[^\\s@<>,]+@[^\\s@<>,]+";

  private final List<Problem> problems = new ArrayList<>();

  private ScheduleChecks() {}

  static List<Problem> problems(Definitions definitions) {
    ScheduleChecks checks = new ScheduleChecks();
    checks.checkSchedules(List.of(), definitions.schedules());
    definitions
        .folders()
        .forEach(
            (name, folder) -> checks.checkSchedules(List.of("folders", name), folder.schedules()));
    definitions.datasets().forEach(checks::checkDataset);
    for (int i = 0; i < definitions.notifications().size(); i++) {
      checks.checkNotification(List.of("notify", "" + i), definitions.notifications().get(i));
    }
    return checks.problems;
  }

  private void checkDataset(DatasetName name, DatasetDefinition dataset) {
    List<String> path = List.of("datasets", name.toString());
    checkSchedules(path, dataset.schedules());
    if (dataset.retryLimit() < 0 || dataset.retryLimit() > MOST_RETRIES) {
      add(path, "retries must be from 0 to " + MOST_RETRIES, "retries");
    }
    requirePositive(path, dataset.timeout(), "timeout");
    requirePositive(path, dataset.lockTimeout(), "lock_timeout");
    requirePositive(path, dataset.stallTimeout(), "stall_timeout");
    requirePositive(path, dataset.stalePeriod(), "stale_after");
  }

  private void requirePositive(List<String> path, @Nullable Period period, String key) {
    if (period != null && period.count() == 0) {
      add(path, key + " must be at least 1s. Remove it to use the default", key);
    }
  }

  private void checkSchedules(List<String> owner, List<Schedule> schedules) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < schedules.size(); i++) {
      String index = "" + i;
      String name = schedules.get(i).name();
      String label = "schedule " + (name.isBlank() ? "" + (i + 1) : '"' + name + '"') + ": ";
      Map<String, String> faults = new LinkedHashMap<>();
      Checks.nameFault(name)
          .ifPresent(fault -> faults.put("name", name.isEmpty() ? "it needs a name" : fault));
      if (!names.add(Names.key(name))) {
        faults.putIfAbsent("name", "another schedule here has that name. Rename one");
      }
      faults.putAll(schedules.get(i).faults());
      faults.forEach((key, fault) -> add(owner, label + fault, "schedules", index, key));
    }
  }

  private void checkNotification(List<String> path, Notification notification) {
    String webhook = notification.webhook();
    Notification.Smtp smtp = notification.smtp();
    if ((webhook == null) == notification.email().isEmpty()) {
      add(path, "it needs exactly one of webhook, email");
    } else if (webhook != null) {
      if (!webhook.contains("${") && !isWebAddress(webhook)) {
        add(path, "webhook must be an http:// or https:// URL, or ${env:NAME}", "webhook");
      }
      if (smtp != null) {
        add(path, "smtp does not apply to a webhook. Remove it", "smtp");
      }
    } else if (smtp == null || smtp.host() == null || smtp.from() == null) {
      add(path, "email needs smtp, like {host: mail.example.com, from: me@example.com}", "smtp");
    } else {
      checkMail(path, notification.email(), smtp);
    }
  }

  private void checkMail(List<String> path, List<String> recipients, Notification.Smtp smtp) {
    recipients.stream()
        .filter(address -> !address.matches(ADDRESS))
        .forEach(address -> add(path, '"' + address + "\" is not an e-mail address", "email"));
    if (!String.valueOf(smtp.from()).matches(ADDRESS + "|[^<>\\r\\n]*<" + ADDRESS + ">")) {
      add(path, "from is not an e-mail address", "smtp", "from");
    }
    if (!String.valueOf(smtp.host()).matches("[\\w.-]+|[\\p{XDigit}:]+")) {
      add(path, "host must be a name or an address alone, like mail.example.com", "smtp", "host");
    }
    if (smtp.port() != null && (smtp.port() < 1 || smtp.port() > 65535)) {
      add(path, "port must be from 1 to 65535", "smtp", "port");
    }
    if ((smtp.user() == null) != (smtp.password() == null)) {
      add(path, "give both user and password, or neither", "smtp");
    }
  }

  private static boolean isWebAddress(String url) {
    try {
      return url.matches("(?i)https?://.*") && new URI(url).getHost() != null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private void add(List<String> path, String message, String... keys) {
    problems.add(new Problem(Stream.concat(path.stream(), Stream.of(keys)).toList(), message));
  }
}
