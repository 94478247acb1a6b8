package dev.freshet.access;

import dev.freshet.UsageException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where to connect and as whom. */
public record Login(String url, @Nullable String user, @Nullable String password) {
  private static final int LONGEST_URL = 4_000;
  private static final String HOST = "(?:\\[[^\\]]*]|[^:/?;@,]*)(?::\\d+)?";
  private static final String SETTING = "[\\w. -]+=";
  private static final Pattern SCHEME = Pattern.compile("[\\w:+.-]+://");
  private static final Pattern NO_USER =
      Pattern.compile("(?s)" + HOST + "(?:," + HOST + ")*+(?:/[^@?;]*)?(?:[?;]" + SETTING + ".*)?");
  // Up to the last @ before the settings, since people leave @ / : unescaped in passwords.
  private static final String REST = "@(?=[^@]*$|[^@?;]*[?;]" + SETTING + ")";
  private static final Pattern USER_COLON_PASSWORD =
      Pattern.compile("(?s)([^:/]*?)(?::(.*?))?" + REST);
  private static final Pattern USER_SLASH_PASSWORD =
      Pattern.compile("(?is)(jdbc:oracle:\\w+:)([^/@]+)/(\"[^\"]*\"|.*?)" + REST);

  // A value runs to the next setting, so that an unescaped & or ; leaves none of it behind.
  private static final String SECRET_KEY = "([\\w.-]*(?:password|passwd|pwd|secret|token)\\d?) *=";
  private static final Pattern QUERY_SECRET =
      Pattern.compile("(?is)(?<=[?&])" + SECRET_KEY + "(.*?)(&(?=" + SETTING + "|$)|$)");
  private static final Pattern LIST_SECRET =
      Pattern.compile("(?is)(?<=[;:,( ])" + SECRET_KEY + "(\\{.*?}|.*?)(;(?=" + SETTING + "|$)|$)");

  /** Moves the user and password out of the URL. Those that are given apart from it win. */
  public Login separated() {
    if (url.length() > LONGEST_URL) {
      throw new UsageException("a url has more than 4,000 characters. Check what was pasted there");
    }
    return withoutUserPart().withoutSetting(QUERY_SECRET).withoutSetting(LIST_SECRET);
  }

  /** A message without any password that a command's argument holds. */
  public static String hideSecrets(String message, String argument) {
    if (argument.length() > LONGEST_URL) {
      return message.replace(argument, "...").replace(argument.replaceAll("/+", "/"), "...");
    }
    Login bare = new Login(argument, null, null).separated();
    String shown = replaceSecretSettings(bare.url, (key, value) -> "***");
    return shown.equals(argument)
        ? message
        : message.replace(argument, shown).replace(argument.replaceAll("/+", "/"), shown);
  }

  /** Replaces the value of each setting like {@code sslpassword}, given its key and value. */
  static String replaceSecretSettings(String url, BinaryOperator<String> replacement) {
    String result = url;
    for (Pattern syntax : new Pattern[] {QUERY_SECRET, LIST_SECRET}) {
      StringBuilder replaced = new StringBuilder();
      int end = 0;
      for (Matcher found = syntax.matcher(Reference.masked(result)); found.find(); ) {
        replaced.append(result, end, found.start(2));
        replaced.append(replacement.apply(found.group(1), part(result, found, 2)));
        end = found.end(2);
      }
      result = replaced.append(result, end, result.length()).toString();
    }
    return result;
  }

  private Login withoutUserPart() {
    String masked = Reference.masked(url);
    Matcher slash = USER_SLASH_PASSWORD.matcher(masked);
    if (slash.lookingAt()) {
      return moved(
          slash.group(1) + url.substring(slash.end() - 1),
          part(url, slash, 2),
          part(url, slash, 3).replaceFirst("(?s)^\"(.*)\"$", "$1"));
    }
    Matcher scheme = SCHEME.matcher(masked);
    if (!scheme.lookingAt() || NO_USER.matcher(masked.substring(scheme.end())).matches()) {
      return this;
    }
    Matcher colon = USER_COLON_PASSWORD.matcher(masked).region(scheme.end(), masked.length());
    if (!colon.lookingAt()) {
      return this;
    }
    return moved(
        url.substring(0, scheme.end()) + url.substring(colon.end()),
        decode(part(url, colon, 1)),
        colon.group(2) == null ? null : decode(part(url, colon, 2)));
  }

  private Login withoutSetting(Pattern syntax) {
    Login login = this;
    for (Login next = withoutFirst(syntax); !next.equals(login); next = next.withoutFirst(syntax)) {
      login = next;
    }
    return login;
  }

  private Login withoutFirst(Pattern syntax) {
    boolean query = syntax.equals(QUERY_SECRET);
    for (Matcher found = syntax.matcher(Reference.masked(url)); found.find(); ) {
      if (found.group(1).matches("(?i)password|pwd")
          && (query || url.charAt(found.start() - 1) == ';')) {
        String value = part(url, found, 2);
        int start = found.end() == url.length() ? found.start() - 1 : found.start();
        return moved(
            url.substring(0, start) + url.substring(found.end()),
            null,
            query ? decode(value) : unbrace(value));
      }
    }
    return this;
  }

  private Login moved(String rest, @Nullable String urlUser, @Nullable String urlPassword) {
    return new Login(
        rest,
        user != null || urlUser == null || urlUser.isEmpty() ? user : urlUser,
        password != null ? password : urlPassword);
  }

  private static String part(String text, Matcher foundInMasked, int group) {
    return text.substring(foundInMasked.start(group), foundInMasked.end(group));
  }

  private static String unbrace(String value) {
    return value.startsWith("{") && value.endsWith("}")
        ? value.substring(1, value.length() - 1).replace("}}", "}")
        : value;
  }

  /** Text that is not valid percent-encoding, like {@code 50%off}, was meant as written. */
  private static String decode(String text) {
    try {
      String decoded = URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
      return decoded.indexOf(0xfffd) < 0 ? decoded : text;
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  @Override
  public String toString() {
    return "Login[" + user + "]";
  }
}
