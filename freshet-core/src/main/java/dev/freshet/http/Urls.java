package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Addresses with users' text in them. */
public final class Urls {
  private Urls() {}

  /** For one segment of a path, or one value of a query string. */
  public static String encode(Object text) {
    return URLEncoder.encode(text.toString(), UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  public static String with(String path, Map<String, List<String>> query) {
    StringJoiner url = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    query.forEach(
        (key, values) -> values.forEach(value -> url.add(encode(key) + "=" + encode(value))));
    return url.toString();
  }
}
