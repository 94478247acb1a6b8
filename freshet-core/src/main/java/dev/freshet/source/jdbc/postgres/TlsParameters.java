package dev.freshet.source.jdbc.postgres;

import dev.freshet.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/** Validates TLS parameters, and detects those of one URL that contradict each other. */
final class TlsParameters {
  private static final Map<String, List<String>> VALID_VALUES =
      Map.of(
          PGProperty.SSL_MODE.getName(),
          List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
          PGProperty.SSL.getName(),
          List.of("true", "false"),
          PGProperty.CHANNEL_BINDING.getName(),
          List.of("disable", "prefer", "require"),
          PGProperty.GSS_ENC_MODE.getName(),
          List.of("disable", "allow", "prefer", "require"),
          PGProperty.SSL_NEGOTIATION.getName(),
          List.of("postgres", "direct"),
          "requiressl",
          List.of("0", "1", "false", "true"));

  private final String connectionName;
  private final Map<String, String> assignmentsByProperty = new HashMap<>();
  private @Nullable String requiringAssignment;
  private @Nullable String plaintextAssignment;

  TlsParameters(String connectionName) {
    this.connectionName = connectionName;
  }

  /**
   * Returns {@code value} in lower case if {@code property} is a TLS setting, and otherwise
   * unchanged. An invalid value is not repeated in the error, since it may be part of a password.
   *
   * @param origin such as {@code the url parameter ssl-mode}
   */
  String validateValue(String origin, String property, String value) {
    List<String> validValues = VALID_VALUES.get(property);
    if (validValues == null) {
      return value;
    }
    // The driver reads ssl without a value as ssl=true.
    String normalized =
        value.isEmpty() && property.equals("ssl") ? "true" : value.toLowerCase(Locale.ROOT);
    if (!validValues.contains(normalized)) {
      throw new UsageException(
          "%s of %s must be one of: %s"
              .formatted(origin, connectionName, String.join(", ", validValues)));
    }
    return normalized;
  }

  /** Like {@link #validateValue}, and fails on a conflict with an earlier parameter of the URL. */
  String addUrlParameter(String name, String property, String value) {
    String normalized = validateValue("the url parameter " + name, property, value);
    if (!VALID_VALUES.containsKey(property)) {
      return normalized;
    }
    String assignment = name + "=" + normalized;
    String previous = assignmentsByProperty.put(property, assignment);
    if (previous != null && !previous.endsWith("=" + normalized)) {
      throw createConflictError(previous, assignment);
    }
    if (Set.of("ssl", "sslmode", "requiressl").contains(property)) {
      if (normalized.matches("true|1|require|verify-.*")) {
        requiringAssignment = assignment;
      } else {
        plaintextAssignment = assignment;
      }
    }
    if (requiringAssignment != null && plaintextAssignment != null) {
      throw createConflictError(requiringAssignment, plaintextAssignment);
    }
    return normalized;
  }

  private UsageException createConflictError(String first, String second) {
    return new UsageException(
        "the url of %s has the conflicting parameters %s and %s. Remove one of them"
            .formatted(connectionName, first, second));
  }
}
