package dev.freshet.source.jdbc.oracle;

import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes the driver's URL, and rejects the parameters in it that the driver would ignore. */
final class OracleUrl {
  /** The parameters of Easy Connect, which the driver accepts beside its listed properties. */
  private static final Pattern EASY_CONNECT_PARAMETER =
      Pattern.compile(
          """
          (?ix) enable | failover | load_balance | (recv|send)_buf_size | sdu | source_route
          | retry_(count|delay) | https_proxy(_port)? | (transport_)?connect_timeout
          | (encryption|crypto_checksum)(_types)?_client | pool_(connection_class|purity)
          | service_tag | connection_id_prefix | (key|trust)store(_type|_password)?
          | ssl_(version|ciphers|server_dn_match|server_cert_dn|certificate_(alias|thumbprint))
          | wallet_location | tns_admin | allow_weak_crypto | token_(auth|location) | password_auth
          | oci_(iam_url|tenancy|compartment|database|config_file|profile) | azure_db_app_id_uri
          | tenant_id | client_(id|certificate) | redirect_uri | authenticate_bind(_method)?
          | directory_server_type
          """);

  private static final Pattern TLS_PARAMETER =
      Pattern.compile("(?i)(oracle\\.net\\.)?ssl_.*|(javax\\.net\\.ssl\\.)?(key|trust)store.*");

  /** A host, a tcp: address, or a descriptor with no TCPS address; but not a TNS alias. */
  private static final Pattern PLAIN_TCP =
      Pattern.compile("(?is)[^@]*@(?!.*tcps|ldap|config-)(?:.*[/:(]).*");

  private OracleUrl() {}

  static String toDriverUrl(String url) {
    return url.replaceFirst("^jdbc:oracle://", "jdbc:oracle:thin:@//");
  }

  /** Fails on an unknown parameter, and on a TLS parameter for an address that is not TCPS. */
  static void validate(String driverUrl, Driver driver) throws SQLException {
    String[] parts = driverUrl.split("\\?", 2);
    if (parts.length == 1 || parts[0].contains("@config-")) {
      return;
    }
    Set<String> properties = new HashSet<>();
    for (DriverPropertyInfo property : driver.getPropertyInfo(parts[0], new Properties())) {
      properties.add(property.name);
    }
    for (String parameter : parts[1].replaceAll("\"[^\"]*\"", "").split("&", -1)) {
      String name = parameter.split("=", 2)[0].strip();
      if (!name.isEmpty()
          && !properties.contains(name)
          && !EASY_CONNECT_PARAMETER.matcher(name).matches()) {
        throw new SQLException(
            "Oracle's driver has no url parameter \"%s\". For TLS, write jdbc:oracle:thin:@tcps://host:port/service"
                .formatted(name));
      }
      if (TLS_PARAMETER.matcher(name).matches() && PLAIN_TCP.matcher(parts[0]).matches()) {
        throw new SQLException(
            "the url parameter %s has no effect on a plaintext address. For TLS, write jdbc:oracle:thin:@tcps://host:port/service"
                .formatted(name));
      }
    }
  }
}
