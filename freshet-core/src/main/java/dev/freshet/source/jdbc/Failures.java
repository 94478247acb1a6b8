package dev.freshet.source.jdbc;

import dev.freshet.FreshetException;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Puts a driver's failures in one sentence, with the way out and without secrets. */
final class Failures {
  private static final String HIDDEN = "***";
  // Anything shorter turns up in messages by chance, and is hidden only where it is in quotes.
  private static final int TELLING_LENGTH = 6;

  private final Address address;
  private final Dialect dialect;

  Failures(Address address, Dialect dialect) {
    this.address = address;
    this.dialect = dialect;
  }

  FreshetException connecting(SQLException failure) {
    String advice =
        switch (dialect.problem(failure).kind()) {
          case NETWORK -> "Check the host and port in its url, and that the server is running";
          case BUSY -> "Try again later";
          case LOGIN -> "Check its user and password";
          case DATABASE -> "Check the database in its url";
          case PRIVILEGE -> "Let its user connect to that database";
          default -> "Check its url";
        };
    return explain("cannot connect to " + address.name() + ": ", failure, List.of(), advice);
  }

  /**
   * @param unwrapped whether conditions had joined a query's own WHERE
   */
  FreshetException running(SQLException failure, List<Value> bound, boolean unwrapped) {
    String advice =
        switch (dialect.problem(failure).kind()) {
          case NETWORK -> "The connection was lost, so try again";
          case PRIVILEGE -> "Grant the connection's user the right to read it";
          case COLUMN ->
              unwrapped
                  ? "Set subquery: true, so that rules name the query's output columns"
                  : "Correct the SQL";
          case SQL -> "Correct the SQL";
          default -> "";
        };
    return explain(address.name() + " reports: ", failure, bound, advice);
  }

  private FreshetException explain(
      String lead, SQLException failure, List<Value> bound, String defaultAdvice) {
    String advice = Objects.requireNonNullElse(dialect.problem(failure).advice(), defaultAdvice);
    String said = dialect.problem(failure).message();
    String safe = said.replaceAll("(URL )?" + Pattern.quote(address.url()), "its url");
    for (String secret : address.secrets()) {
      safe = hide(safe, secret);
    }
    for (Value value : bound) {
      safe = hide(safe, value.text());
    }
    String sentence = safe.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", "");
    String message = lead + sentence + (advice.isEmpty() ? "" : ". " + advice);
    SQLException cause = safe.equals(said) ? failure : null;
    return dialect.problem(failure).passes()
        ? new PassingFault(message, cause)
        : new FreshetException(message, cause);
  }

  private static String hide(String message, String secret) {
    return secret.length() >= TELLING_LENGTH
        ? message.replace(secret, HIDDEN)
        : message.replace('"' + secret + '"', HIDDEN).replace("'" + secret + "'", HIDDEN);
  }
}
