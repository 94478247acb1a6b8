package dev.freshet.source.jdbc.postgres;

import dev.freshet.source.jdbc.Address;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * A PostgreSQL URL, resolved as libpq does it. The driver alone ignores libpq's spellings, its
 * environment variables and unknown parameters, any of which may require TLS.
 *
 * @param location a JDBC URL with only the hosts, ports and database
 * @param parameters under the driver's names
 */
record PostgresUrl(String location, Map<String, String> parameters) {
  private static final String SSL_MODE = PGProperty.SSL_MODE.getName();
  private static final String ROOT_CERTIFICATE = PGProperty.SSL_ROOT_CERT.getName();
  private static final Pattern AUTHORITY = Pattern.compile("(?s)jdbc:postgresql://([^/]*)/?(.*)");
  private static final Pattern HOST_AND_PORT = Pattern.compile("(?s)(.*?)(?::(\\d+))?$");

  /** The directory of the server's Unix-domain socket; not a parameter of the driver. */
  static final String SOCKET_DIRECTORY = "socketDirectory";

  /** Fails on a parameter or a security setting in {@code environment} that cannot be honored. */
  static PostgresUrl parse(Address address, Map<String, String> environment) {
    String[] parts = address.url().split("\\?", 2);
    UrlParameters given = new UrlParameters(address.name());
    if (parts.length > 1) {
      given.addQuery(parts[1]);
    }
    Matcher authority = AUTHORITY.matcher(parts[0]);
    boolean hasAuthority = authority.matches();
    String hosts = hasAuthority ? authority.group(1) : "";
    String database =
        hasAuthority ? authority.group(2) : parts[0].substring("jdbc:postgresql:".length());
    given.addService(environment, listGivenSettings(address, hosts, database));
    given.addEnvironment(environment);
    Map<String, String> parameters = given.toMap();
    String location = resolveLocation(hosts, database, parameters, given);
    if (Driver.parseURL(location, null) == null) {
      throw given.createMalformedError();
    }
    applyRootCertificate(parameters);
    if (parameters.containsKey(SSL_MODE)) {
      // The driver then ignores ssl, which could conflict with sslmode in the result of format().
      parameters.remove(PGProperty.SSL.getName());
    }
    return new PostgresUrl(location, Map.copyOf(parameters));
  }

  private static Set<String> listGivenSettings(Address address, String hosts, String database) {
    Set<String> names = new HashSet<>(address.login().stringPropertyNames());
    if (!hosts.isEmpty()) {
      names.addAll(List.of(PGProperty.PG_HOST.getName(), PGProperty.PG_PORT.getName()));
    }
    if (!database.isEmpty()) {
      names.add(PGProperty.PG_DBNAME.getName());
    }
    return names;
  }

  /** Moves any host, port and database name from {@code parameters} into the location. */
  private static String resolveLocation(
      String hosts, String database, Map<String, String> parameters, UrlParameters given) {
    String hostParameter = parameters.remove(PGProperty.PG_HOST.getName());
    String portParameter = parameters.remove(PGProperty.PG_PORT.getName());
    String databaseParameter = parameters.remove(PGProperty.PG_DBNAME.getName());
    String[] authorities = hosts.split(",", -1);
    String[] hostNames = hostParameter == null ? null : hostParameter.split(",", -1);
    String[] ports = portParameter == null ? null : portParameter.split(",", -1);
    StringJoiner resolved = new StringJoiner(",");
    for (int i = 0; i < (hostNames == null ? authorities : hostNames).length; i++) {
      MatchResult server =
          HOST_AND_PORT
              .matcher(authorities[Math.min(i, authorities.length - 1)])
              .results()
              .findFirst()
              .orElseThrow();
      String host = hostNames == null ? given.decode(server.group(1)) : hostNames[i];
      String port = ports == null ? server.group(2) : ports[Math.min(i, ports.length - 1)];
      if (host.startsWith("/")) {
        parameters.put(SOCKET_DIRECTORY, host);
        host = "";
      } else if (hostNames != null && host.contains(":")) {
        host = "[" + host + "]";
      }
      resolved.add((host.isEmpty() ? "localhost" : host) + (port == null ? "" : ":" + port));
    }
    return "jdbc:postgresql://"
        + resolved
        + "/"
        + (databaseParameter == null ? database : encode(databaseParameter));
  }

  /** In libpq, a root certificate makes {@code require} verify the server's certificate. */
  private static void applyRootCertificate(Map<String, String> parameters) {
    if (parameters.containsKey(SOCKET_DIRECTORY)) {
      // No server offers TLS on a Unix-domain socket, and libpq does not ask for it there.
      parameters.put(SSL_MODE, "disable");
    } else if (parameters.remove(ROOT_CERTIFICATE, "system")) {
      parameters.put(PGProperty.SSL_FACTORY.getName(), DefaultJavaSSLFactory.class.getName());
      parameters.put(SSL_MODE, "verify-full");
    } else if ("require".equalsIgnoreCase(parameters.get(SSL_MODE))
        && (parameters.containsKey(ROOT_CERTIFICATE)
            || Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt")))) {
      parameters.put(SSL_MODE, "verify-ca");
    }
  }

  boolean has(PGProperty property) {
    return parameters.containsKey(property.getName());
  }

  /** A URL that parses to the same settings in any environment. It may contain secrets. */
  String format() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach(
        (name, value) ->
            query.add((name.equals(SOCKET_DIRECTORY) ? "host" : name) + "=" + encode(value)));
    return location + query;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return "PostgresUrl";
  }
}
