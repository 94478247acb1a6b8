package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whom to tell when a dataset's state changes: a {@code webhook}, or {@code email} addresses.
 *
 * @param events empty for all
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Notification(
    List<Event> events, @Nullable String webhook, List<String> email, @Nullable Smtp smtp) {

  public enum Event {
    FAILED,
    STALE,
    RECOVERED
  }

  /** How the connection to a mail server is protected. */
  public enum Security {
    STARTTLS,
    TLS,
    NONE
  }

  /** A mail server, and the sender's address. Checked definitions have both. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Smtp(
      @Nullable String host,
      @Nullable Integer port,
      @Nullable Security security,
      @Nullable String from,
      @Nullable String user,
      @Nullable String password) {}

  public boolean wants(Event event) {
    return events.isEmpty() || events.contains(event);
  }

  /**
   * The same, with each setting of its {@link #login} replaced by a function of its key and its
   * value.
   */
  public Notification withLogin(BinaryOperator<String> change) {
    return new Notification(
        events,
        webhook == null ? null : change.apply("webhook", webhook),
        email,
        smtp == null
            ? null
            : new Smtp(
                smtp.host(),
                smtp.port(),
                smtp.security(),
                smtp.from(),
                smtp.user() == null ? null : change.apply("user", smtp.user()),
                smtp.password() == null ? null : change.apply("password", smtp.password())));
  }

  /** The settings that may hold references: the webhook, the user and the password. */
  public Stream<String> login() {
    return (smtp == null ? Stream.of(webhook) : Stream.of(webhook, smtp.user(), smtp.password()))
        .filter(Objects::nonNull);
  }
}
