package dev.freshet.http.web;

import dev.freshet.app.Folders;
import dev.freshet.http.Urls;
import org.jspecify.annotations.Nullable;

/** The addresses of pages. */
public final class To {
  private To() {}

  /** Adds keys and values to a query string. A key whose value is null is left out. */
  public static String of(String url, @Nullable Object... query) {
    StringBuilder longer = new StringBuilder(url);
    for (int i = 0; i < query.length; i += 2) {
      Object value = query[i + 1];
      if (value != null) {
        longer
            .append(longer.indexOf("?") < 0 ? '?' : '&')
            .append(query[i])
            .append('=')
            .append(Urls.encode(value));
      }
    }
    return longer.toString();
  }

  public static String dataset(Object name) {
    return "/datasets/" + Urls.encode(name);
  }

  public static String dataset(Object name, String part) {
    return dataset(name) + "/" + part;
  }

  public static String connection(String name) {
    return "/connections/" + Urls.encode(name);
  }

  public static String connection(String name, String part) {
    return connection(name) + "/" + part;
  }

  public static String project(String name) {
    return "/projects/" + Urls.encode(name);
  }

  public static String catalog(@Nullable String folder) {
    return of("/catalog", "folder", folder);
  }

  public static String folder(String name) {
    return "/folders/" + Urls.encode(name);
  }

  /** Where a folder's datasets are listed. */
  public static String listing(Folders.Info folder) {
    return folder.project() ? project(folder.name()) : catalog(folder.name());
  }

  /** An address that came with a request, if it is one of this server's; else the overview. */
  static String local(String url) {
    return url.matches("/(?!/)[!-\\[\\]-~]*") ? url : "/";
  }
}
