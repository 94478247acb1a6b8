package dev.freshet.source.jdbc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the driver's URL, and rejects the settings in it that the driver would ignore. */
final class SqlServerUrl {
  private static final Pattern WITH_PATH =
      Pattern.compile("(?s)(jdbc:sqlserver://[^/?;]*)(?:/([^?;]*))?(?:\\?(.*))?");
  private static final Pattern SETTING =
      Pattern.compile(";\\s*+([^=;]+?)\\s*=\\s*+(\\{(?:[^}]|}})*+}|[^;]*)");

  /** The names that the driver accepts but does not list. */
  private static final Set<String> UNLISTED_NAMES =
      Set.of(
          "database",
          "username",
          "uid",
          "server",
          "port",
          "domainname",
          "connecttimeout",
          "accesstoken");

  private static final List<String> VERIFICATION_SETTINGS =
      List.of("trustStore", "serverCertificate", "hostNameInCertificate");

  private SqlServerUrl() {}

  /** Turns {@code //host/database?key=value&...} into the driver's list of settings. */
  static String toDriverUrl(String url) {
    Matcher parts = WITH_PATH.matcher(url);
    if (!parts.matches()) {
      return url;
    }
    String database = Objects.requireNonNullElse(parts.group(2), "");
    return parts.group(1)
        + (database.isEmpty() ? "" : ";databaseName=" + database)
        + (parts.group(3) == null ? "" : ";" + parts.group(3).replace('&', ';'));
  }

  /** Fails on an unknown setting, and on certificate settings that others make ineffective. */
  static void validate(String driverUrl) throws SQLException {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(UNLISTED_NAMES);
    for (DriverPropertyInfo property :
        new SQLServerDriver().getPropertyInfo("jdbc:sqlserver://", new Properties())) {
      known.add(property.name);
    }
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (MatchResult setting : SETTING.matcher(driverUrl).results().toList()) {
      if (!known.contains(setting.group(1))) {
        throw new SQLException(
            "SQL Server's driver has no url parameter \"%s\". Its TLS parameters are encrypt, trustServerCertificate, trustStore, serverCertificate and hostNameInCertificate"
                .formatted(setting.group(1)));
      }
      settings.put(setting.group(1), setting.group(2).strip().replaceAll("^\\{|}$", ""));
    }
    String encrypt = settings.getOrDefault("encrypt", "true");
    boolean unverified =
        encrypt.matches("(?i)false|no|optional")
            || (!encrypt.equalsIgnoreCase("strict")
                && "true".equalsIgnoreCase(settings.get("trustServerCertificate")));
    for (String name : VERIFICATION_SETTINGS) {
      if (unverified && settings.containsKey(name)) {
        throw new SQLException(
            "the url parameter %s has no effect with encrypt=false or trustServerCertificate=true. Remove one of them"
                .formatted(name));
      }
    }
  }
}
