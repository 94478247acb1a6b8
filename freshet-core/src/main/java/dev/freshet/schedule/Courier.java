package dev.freshet.schedule;

import dev.freshet.FreshetException;
import dev.freshet.access.Secrets;
import dev.freshet.definition.Json;
import dev.freshet.definition.Notification;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Outbox;
import dev.freshet.registry.Outbox.Pending;
import dev.freshet.registry.Registry;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * Empties the outbox. A recipient gets all that waits for it as one message. After a failure it is
 * left alone for a while, so that one that is down holds up few runs.
 */
public final class Courier {
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int MOST_IN_A_MESSAGE = 1000;
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final int MAX_BACKOFF_EXPONENT = 7;
  private static final Duration GIVE_UP_AFTER = Duration.ofDays(1);

  private final Registry registry;
  private final Locks locks;
  private final Secrets secrets;
  private final Clock clock;

  public Courier(Registry registry, Locks locks, Secrets secrets, Clock clock) {
    this.registry = registry;
    this.locks = locks;
    this.secrets = secrets;
    this.clock = clock;
  }

  /** Sends what is due, and tells {@code problems} of each failure. */
  public void deliver(Consumer<String> problems) {
    List<Notification> recipients = registry.definitions().notifications();
    for (int i = 0; i < recipients.size(); i++) {
      Notification recipient = recipients.get(i);
      // Whoever has the lock looks again after letting go, so nothing is left behind.
      while (!due(recipient).isEmpty()) {
        Optional<Locks.Lock> free = locks.tryAcquire("notify " + Json.write(recipient));
        if (free.isEmpty()) {
          break;
        }
        try (Locks.Lock lock = free.get()) {
          deliver(i + 1, recipient, due(recipient), problems);
        }
      }
    }
  }

  /** For each recipient that has notices waiting, why the last try failed. */
  public List<String> problems() {
    return registry.definitions().notifications().stream()
        .flatMap(recipient -> registry.outbox().pending(recipient, 1).stream())
        .flatMap(first -> Stream.ofNullable(first.problem()))
        .toList();
  }

  private List<Pending> due(Notification recipient) {
    boolean due =
        registry.outbox().pending(recipient, 1).stream().anyMatch(first -> isDue(first.nextTry()));
    return due ? registry.outbox().pending(recipient, MOST_IN_A_MESSAGE) : List.of();
  }

  /** A retry time beyond the maximum backoff was saved by a clock that has since been set back. */
  private boolean isDue(Instant retryTime) {
    Instant now = clock.instant();
    return !retryTime.isAfter(now)
        || retryTime.isAfter(now.plus(FIRST_PAUSE.multipliedBy(1L << MAX_BACKOFF_EXPONENT)));
  }

  private void deliver(
      int number, Notification recipient, List<Pending> notices, Consumer<String> problems) {
    if (notices.isEmpty()) {
      return;
    }
    Outbox outbox = registry.outbox();
    try {
      send(secrets.resolve(recipient), Message.of(notices.stream().map(Pending::notice).toList()));
    } catch (FreshetException e) {
      String problem = "Cannot send notification " + number + ": " + e.getMessage();
      Instant now = clock.instant();
      Duration pause =
          FIRST_PAUSE.multipliedBy(1L << Math.min(notices.get(0).tries(), MAX_BACKOFF_EXPONENT));
      outbox.postpone(notices, now.plus(pause), problem);
      outbox.remove(
          notices.stream()
              .filter(it -> it.notice().time().plus(GIVE_UP_AFTER).isBefore(now))
              .toList());
      problems.accept(problem);
      return;
    }
    outbox.remove(notices);
  }

  private static void send(Notification recipient, Message message) {
    String webhook = recipient.webhook();
    if (webhook != null) {
      Webhook.send(webhook, message);
    } else {
      Mail.send(Objects.requireNonNull(recipient.smtp()), recipient.email(), message);
    }
  }

  /** What a network failure says of the other side, without its address. */
  static String unreachable(IOException failure) {
    if (failure instanceof HttpTimeoutException || failure instanceof SocketTimeoutException) {
      return "did not answer within " + PATIENCE.toSeconds() + " s";
    }
    return failure instanceof SSLException
        ? "made no trusted TLS connection. Check its port and its certificate"
        : "cannot be reached. Check its host and port";
  }
}
