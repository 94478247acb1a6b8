package dev.freshet.source.jdbc.mysql;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;

/**
 * Parses a URL into the driver's configuration. The driver ignores parameters that it does not
 * know, so this class translates the TLS parameters of the vendors' other clients and rejects the
 * rest. Each TLS parameter sets a minimum level, and the highest applies.
 */
final class MySqlUrl {
  /** In ascending order of protection. */
  private enum TlsMode {
    DISABLED("disable"),
    PREFERRED("allow"),
    REQUIRED("trust"),
    VERIFY_CA("verify-ca"),
    VERIFY_IDENTITY("verify-full");

    private final String driverValue;

    TlsMode(String driverValue) {
      this.driverValue = driverValue;
    }
  }

  /** The parameters that the driver's plugins read, which its configuration does not list. */
  private static final Pattern PLUGIN_PARAMETER =
      Pattern.compile(
          "password\\d+|userKey|pwdKey|accessKeyId|secretKey|region|jaasApplicationName|disableSslContextCache");

  private static final Pattern UNKNOWN_HOST_PARAMETER =
      Pattern.compile("(?i)\\(\\s*+(?!(?:host|port|type|sslmode|pipe|localsocket)\\s*=)([^=()]*)=");

  private final Properties driverProperties = new Properties();
  private final Map<TlsMode, String> parametersByMode = new EnumMap<>(TlsMode.class);
  private final Set<String> verificationParameters = new TreeSet<>();
  private @Nullable String useSslParameter;
  private TlsMode useSslMode = TlsMode.VERIFY_IDENTITY;

  private MySqlUrl() {}

  /** Returns the configuration for {@code url}, whose parameters override {@code defaults}. */
  static Configuration parse(String url, Properties defaults) throws SQLException {
    return parseParameters(url, defaults)
        .buildConfiguration(url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:").split("\\?", 2)[0]);
  }

  /** Returns the names of the parameters of {@code url} that enable certificate verification. */
  static Set<String> listVerificationParameters(String url) {
    try {
      MySqlUrl parser = parseParameters(url, new Properties());
      parser.resolveMode();
      return parser.verificationParameters;
    } catch (SQLException invalidUrl) {
      return Set.of();
    }
  }

  private static MySqlUrl parseParameters(String url, Properties defaults) throws SQLException {
    String[] parts = url.split("\\?", 2);
    Matcher hostParameter = UNKNOWN_HOST_PARAMETER.matcher(parts[0]);
    if (parts[0].contains("address=") && hostParameter.find()) {
      throw createUnknownParameterError(hostParameter.group(1));
    }
    MySqlUrl parser = new MySqlUrl();
    parser.driverProperties.putAll(defaults);
    for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (!parameter.isEmpty()) {
        parser.addParameter(pair[0], pair.length == 1 ? "" : pair[1]);
      }
    }
    return parser;
  }

  private void addParameter(String name, String value) throws SQLException {
    switch (normalize(name)) {
      case "sslmode" -> addMode(parseMode(name, value), name);
      case "ssl" ->
          parametersByMode.put(
              parseBoolean(name, value) ? TlsMode.REQUIRED : TlsMode.DISABLED, name);
      case "skipssl" -> requireIfTrue(name, value, TlsMode.DISABLED);
      case "requiressl" -> requireIfTrue(name, value, TlsMode.REQUIRED);
      case "sslverifycert" -> requireIfTrue(name, value, TlsMode.VERIFY_CA);
      case "sslverifyservercert", "sslverifyidentity" ->
          requireIfTrue(name, value, TlsMode.VERIFY_IDENTITY);
      case "usessl" -> {
        if (parseBoolean(name, value)) {
          useSslParameter = name;
        } else {
          parametersByMode.put(TlsMode.DISABLED, name);
        }
      }
      case "verifyservercertificate" -> {
        requireIfTrue(name, value, TlsMode.VERIFY_CA);
        relaxUseSsl(!parseBoolean(name, value), TlsMode.REQUIRED);
      }
      case "trustservercertificate" -> relaxUseSsl(parseBoolean(name, value), TlsMode.REQUIRED);
      case "disablesslhostnameverification" ->
          relaxUseSsl(parseBoolean(name, value), TlsMode.VERIFY_CA);
      case "sslca" -> setCertificateAuthority(name, decode(value));
      case "serversslcert" -> setCertificateAuthority(name, value);

      case "truststore", "trustcertificatekeystoreurl" ->
          setTlsProperty(name, name, value, TlsMode.VERIFY_CA);
      case "keystore", "clientcertificatekeystoreurl", "enabledsslciphersuites", "tlssockettype" ->
          setTlsProperty(name, name, value, TlsMode.REQUIRED);
      case "tlsversion", "tlsversions", "enabledtlsprotocols", "enabledsslprotocolsuites" ->
          setTlsVersions(name, decode(value));
      case "sslcert", "sslkey" ->
          throw new SQLException(
              "the driver cannot read the PEM file in the url parameter %s. Put the client certificate and its key in a PKCS #12 file, and set keyStore and keyStorePassword"
                  .formatted(name));
      default -> driverProperties.setProperty(name, value);
    }
  }

  private void setCertificateAuthority(String name, String value) throws SQLException {
    // The driver also accepts PEM text or a URL in place of a path.
    if (!value.matches("(?s)(-----|[a-z]{2,}:).*")) {
      try (InputStream file = new FileInputStream(value)) {
        if (CertificateFactory.getInstance("X.509").generateCertificates(file).isEmpty()) {
          throw new CertificateException("the file is empty");
        }
      } catch (IOException | CertificateException e) {
        throw new SQLException(
            "cannot read a PEM certificate from \"%s\", the path in the url parameter %s: %s"
                .formatted(value, name, e.getMessage()),
            e);
      }
    }
    setTlsProperty(name, "serverSslCert", value, TlsMode.VERIFY_CA);
  }

  private void setTlsVersions(String name, String value) throws SQLException {
    SSLParameters enabled;
    SSLParameters supported;
    try {
      enabled = SSLContext.getDefault().getDefaultSSLParameters();
      supported = SSLContext.getDefault().getSupportedSSLParameters();
    } catch (NoSuchAlgorithmException e) {
      throw new SQLException("cannot initialize TLS: " + e.getMessage(), e);
    }
    List<String> versions = List.of(value.split("[,;\\s]+"));
    if (Collections.disjoint(versions, List.of(enabled.getProtocols()))
        || !List.of(supported.getProtocols()).containsAll(versions)) {
      throw new SQLException(
          "the url parameter %s must list TLS versions that Java enables: %s"
              .formatted(name, String.join(", ", enabled.getProtocols())));
    }
    setTlsProperty(name, "enabledSslProtocolSuites", value, TlsMode.REQUIRED);
  }

  private void requireIfTrue(String name, String value, TlsMode mode) throws SQLException {
    if (parseBoolean(name, value)) {
      addMode(mode, name);
    }
  }

  /** Lowers the level that {@code useSSL=true} stands for, and no other parameter's. */
  private void relaxUseSsl(boolean condition, TlsMode mode) {
    if (condition && mode.compareTo(useSslMode) < 0) {
      useSslMode = mode;
    }
  }

  private void setTlsProperty(String name, String property, String value, TlsMode mode) {
    driverProperties.setProperty(property, value);
    addMode(mode, name);
  }

  private void addMode(TlsMode mode, String name) {
    parametersByMode.putIfAbsent(mode, name);
    if (mode.compareTo(TlsMode.VERIFY_CA) >= 0) {
      verificationParameters.add(name);
    }
  }

  private Configuration buildConfiguration(String urlWithoutParameters) throws SQLException {
    TlsMode mode = resolveMode();
    driverProperties.setProperty("sslMode", mode.driverValue);
    if (mode == TlsMode.PREFERRED) {
      driverProperties.setProperty("tlsSocketType", OpportunisticTls.TYPE);
    }
    Configuration configuration = Configuration.parse(urlWithoutParameters, driverProperties);
    for (String name : new TreeSet<>(configuration.nonMappedOptions().stringPropertyNames())) {
      if (!PLUGIN_PARAMETER.matcher(name).matches()) {
        throw createUnknownParameterError(name);
      }
    }
    return configuration;
  }

  private TlsMode resolveMode() throws SQLException {
    if (useSslParameter != null) {
      addMode(useSslMode, useSslParameter);
    }
    TlsMode mode =
        parametersByMode.isEmpty() ? TlsMode.PREFERRED : Collections.max(parametersByMode.keySet());
    if (mode != TlsMode.DISABLED && parametersByMode.containsKey(TlsMode.DISABLED)) {
      throw new SQLException(
          "the url parameter %s disables TLS, but %s asks for it. Remove one of them"
              .formatted(parametersByMode.get(TlsMode.DISABLED), parametersByMode.get(mode)));
    }
    return mode;
  }

  private static TlsMode parseMode(String name, String value) throws SQLException {
    return switch (normalize(value)) {
      case "disabled", "disable", "false", "0" -> TlsMode.DISABLED;
      case "preferred", "prefer", "allow" -> TlsMode.PREFERRED;
      case "required", "require", "trust" -> TlsMode.REQUIRED;
      case "verifyca" -> TlsMode.VERIFY_CA;
      case "verifyidentity", "verifyfull", "true", "1" -> TlsMode.VERIFY_IDENTITY;
      default ->
          throw new SQLException(
              "the url parameter %s must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"
                  .formatted(name));
    };
  }

  private static boolean parseBoolean(String name, String value) throws SQLException {
    return switch (normalize(value)) {
      case "", "true", "1", "on", "yes" -> true;
      case "false", "0", "off", "no" -> false;
      default -> throw new SQLException("the url parameter " + name + " must be true or false");
    };
  }

  private static String normalize(String word) {
    return word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  private static String decode(String value) throws SQLException {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SQLException("a url parameter has an invalid percent escape. Write % as %25", e);
    }
  }

  private static SQLException createUnknownParameterError(String name) {
    return new SQLException(
        "MariaDB Connector/J has no url parameter \"%s\". Remove it, or correct its name"
            .formatted(name));
  }
}
