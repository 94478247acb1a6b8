package dev.freshet.source.jdbc;

import dev.freshet.UsageException;
import dev.freshet.access.Login;
import dev.freshet.source.SessionOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/**
 * Where a source is, and who logs in.
 *
 * @param name the connection's
 * @param url a JDBC URL with its scheme in lower case
 */
public record Address(
    String name,
    String url,
    @Nullable String user,
    @Nullable String password,
    SessionOptions options) {
  /** How long connecting may take. */
  public static final Duration TIMEOUT = Duration.ofSeconds(15);

  private static final Pattern SERVER =
      Pattern.compile(
          "(?is)(?:jdbc:)?(postgres(?:ql)?|mysql|mariadb|sqlserver|mssql|oracle)://(.*)");
  private static final Pattern JDBC = Pattern.compile("(?is)(?:jdbc:|(?=sqlite:))([\\w+-]+):(.*)");
  private static final Pattern OTHER_SCHEME = Pattern.compile("(?s)([\\w+.-]+)://.*");
  private static final Pattern PASSWORD_PARAMETER =
      Pattern.compile("(?i)(?:password|pwd)=([^&;]+)");

  public Address(String name, String url, @Nullable String user, @Nullable String password) {
    this(name, url, user, password, SessionOptions.DEFAULTS);
  }

  public Address withOptions(SessionOptions sessionOptions) {
    return new Address(name, url, user, password, sessionOptions);
  }

  /** Takes any form of URL. A user or a password given apart wins over one inside it. */
  public static Address parse(String name, Login given) {
    Login login = given.separated();
    return new Address(name, jdbcUrl(name, login.url()), login.user(), login.password());
  }

  private static String jdbcUrl(String name, String url) {
    Matcher server = SERVER.matcher(url);
    if (server.matches()) {
      String scheme =
          server
              .group(1)
              .toLowerCase(Locale.ROOT)
              .replaceAll("gres$", "gresql")
              .replace("mssql", "sqlserver");
      return "jdbc:" + scheme + "://" + server.group(2);
    }
    Matcher jdbc = JDBC.matcher(url);
    if (jdbc.matches()) {
      return "jdbc:" + jdbc.group(1).toLowerCase(Locale.ROOT) + ":" + jdbc.group(2);
    }
    Matcher other = OTHER_SCHEME.matcher(url);
    if (other.matches()) {
      throw new UsageException(
          "the url of %s starts with %s://. Use postgresql://, mysql://, mariadb://, sqlserver://, oracle://, a jdbc: URL or the path of a SQLite file"
              .formatted(name, other.group(1)));
    }
    return "jdbc:sqlite:" + url;
  }

  /** What follows {@code jdbc:}, like {@code postgresql}. */
  public String scheme() {
    return url.substring("jdbc:".length(), url.indexOf(':', "jdbc:".length()));
  }

  /** New properties for a driver, with the user and the password if there are any. */
  public Properties login() {
    Properties properties = new Properties();
    if (user != null) {
      properties.setProperty("user", user);
    }
    if (password != null) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    PASSWORD_PARAMETER.matcher(url).results().forEach(found -> secrets.add(found.group(1)));
    if (password != null && !password.isEmpty()) {
      secrets.add(password);
    }
    return secrets;
  }

  @Override
  public String toString() {
    return name;
  }
}
