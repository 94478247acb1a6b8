package dev.freshet.source.jdbc.postgres;

import dev.freshet.UsageException;
import dev.freshet.definition.Names;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.PGProperty;
import org.postgresql.jdbcurlresolver.PgServiceConfParser;

/**
 * Collects connection parameters under the driver's names: from the URL, then the service file,
 * then the environment. An earlier origin takes precedence.
 */
final class UrlParameters {
  /** By normalized name: the driver's own parameters, and libpq's equivalents. */
  private static final Map<String, PGProperty> PROPERTIES = indexProperties();

  private static final Map<String, String> SERVER_TYPES =
      Map.of(
          "read-write", "primary",
          "read-only", "secondary",
          "standby", "secondary",
          "prefer-standby", "preferSecondary");

  private static final Map<String, PGProperty> SECURITY_VARIABLES =
      Map.of(
          "PGSSLMODE", PGProperty.SSL_MODE,
          "PGSSLROOTCERT", PGProperty.SSL_ROOT_CERT,
          "PGSSLCERT", PGProperty.SSL_CERT,
          "PGSSLKEY", PGProperty.SSL_KEY,
          "PGSSLNEGOTIATION", PGProperty.SSL_NEGOTIATION,
          "PGCHANNELBINDING", PGProperty.CHANNEL_BINDING,
          "PGREQUIREAUTH", PGProperty.REQUIRE_AUTH,
          "PGGSSENCMODE", PGProperty.GSS_ENC_MODE);

  /**
   * The variables that the driver has no setting for, with a pattern of the values that it meets.
   */
  private static final Map<String, String> UNSUPPORTED_VARIABLES =
      Map.of(
          "PGSSLCRL", "",
          "PGSSLCRLDIR", "",
          "PGREQUIREPEER", "",
          "PGSSLCERTMODE", "|allow",
          "PGSSLMINPROTOCOLVERSION", "|(?i)TLSv1(\\.[12])?");

  private final String connectionName;
  private final TlsParameters tlsParameters;
  private final Map<String, String> values = new HashMap<>();

  UrlParameters(String connectionName) {
    this.connectionName = connectionName;
    this.tlsParameters = new TlsParameters(connectionName);
  }

  private static Map<String, PGProperty> indexProperties() {
    Map<String, PGProperty> index = new HashMap<>();
    for (PGProperty property : PGProperty.values()) {
      index.put(normalize(property.getName()), property);
    }
    index.put("host", PGProperty.PG_HOST);
    index.put("port", PGProperty.PG_PORT);
    index.put("dbname", PGProperty.PG_DBNAME);
    index.put("krbsrvname", PGProperty.KERBEROS_SERVER_NAME);
    index.put("keepalives", PGProperty.TCP_KEEP_ALIVE);
    index.put("targetsessionattrs", PGProperty.TARGET_SERVER_TYPE);
    return Map.copyOf(index);
  }

  private static String normalize(String name) {
    return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
  }

  /** Adds the part of a URL after its question mark. */
  void addQuery(String query) {
    for (String parameter : query.split("&", -1)) {
      if (!parameter.isEmpty()) {
        String[] nameAndValue = parameter.split("=", 2);
        add(nameAndValue[0], nameAndValue.length > 1 ? decode(nameAndValue[1]) : "");
      }
    }
  }

  private void add(String name, String value) {
    if (normalize(name).equals("requiressl")) {
      boolean isRequired =
          tlsParameters.addUrlParameter(name, "requiressl", value).matches("1|true");
      values.putIfAbsent(PGProperty.SSL_MODE.getName(), isRequired ? "require" : "prefer");
      return;
    }
    PGProperty property = PROPERTIES.get(normalize(name));
    if (property == null) {
      throw createUnknownParameterError(name);
    }
    values.put(
        property.getName(),
        switch (property) {
          case TARGET_SERVER_TYPE -> SERVER_TYPES.getOrDefault(value, value);
          case TCP_KEEP_ALIVE -> value.equals("1") ? "true" : value;
          case LOAD_BALANCE_HOSTS -> value.equals("random") ? "true" : value;
          default -> tlsParameters.addUrlParameter(name, property.getName(), value);
        });
  }

  /**
   * Adds the parameters of the service that the URL or {@code PGSERVICE} names.
   *
   * @param givenElsewhere the parameters that the login and the rest of the URL determine
   */
  void addService(Map<String, String> environment, Set<String> givenElsewhere) {
    String named = values.remove(PGProperty.SERVICE.getName());
    String service = named != null ? named : environment.getOrDefault("PGSERVICE", "");
    if (service.isEmpty()) {
      return;
    }
    Properties properties = PgServiceConfParser.getServiceProperties(service);
    if (properties == null) {
      throw new UsageException(
          "the service \"%s\" of %s is not in pg_service.conf, or has a parameter that the driver does not support. Correct that file"
              .formatted(service, connectionName));
    }
    for (String name : properties.stringPropertyNames()) {
      if (!givenElsewhere.contains(name)) {
        addDefault("the service parameter " + name, name, properties.getProperty(name));
      }
    }
  }

  /** Adds libpq's environment variables that concern security. */
  void addEnvironment(Map<String, String> environment) {
    UNSUPPORTED_VARIABLES.forEach(
        (variable, accepted) -> {
          if (!environment.getOrDefault(variable, "").matches(accepted)) {
            throw new UsageException(
                "cannot connect to %s: the PostgreSQL driver cannot enforce the environment variable %s. Unset it for Freshet"
                    .formatted(connectionName, variable));
          }
        });
    SECURITY_VARIABLES.forEach(
        (variable, property) ->
            addDefault(
                "the environment variable " + variable,
                property.getName(),
                environment.getOrDefault(variable, "")));
    if (environment.getOrDefault("PGREQUIRESSL", "").startsWith("1")) {
      addDefault("the environment variable PGREQUIRESSL", PGProperty.SSL_MODE.getName(), "require");
    }
  }

  private void addDefault(String origin, String name, String value) {
    // The driver's ssl=true means verify-full, which a default sslmode would override.
    boolean isImplied =
        name.equals(PGProperty.SSL_MODE.getName())
            && !values.getOrDefault(PGProperty.SSL.getName(), "false").equalsIgnoreCase("false");
    if (!value.isEmpty() && !isImplied) {
      values.computeIfAbsent(name, _ -> tlsParameters.validateValue(origin, name, value));
    }
  }

  Map<String, String> toMap() {
    return new HashMap<>(values);
  }

  String decode(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      // The cause quotes the text, which may be part of a password.
      throw createMalformedError();
    }
  }

  UsageException createMalformedError() {
    return new UsageException(
        "the url of %s is malformed. Write it as postgresql://user@host:port/database, and percent-encode %%, /, ? and # in a password"
            .formatted(connectionName));
  }

  /** Text that does not look like a name may be part of a password, and is not repeated. */
  private UsageException createUnknownParameterError(String name) {
    if (!name.matches("[A-Za-z][A-Za-z_-]{0,39}")) {
      return createMalformedError();
    }
    List<String> names = Stream.of(PGProperty.values()).map(PGProperty::getName).toList();
    return new UsageException(
        "the url of %s has the parameter \"%s\", which the PostgreSQL driver does not support. %s"
            .formatted(connectionName, name, Names.suggest(name, names, "Remove it")));
  }
}
