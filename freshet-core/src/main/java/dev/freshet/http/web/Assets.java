package dev.freshet.http.web;

import dev.freshet.NotFoundException;
import dev.freshet.http.Gate;
import io.javalin.config.RoutesConfig;
import java.io.InputStream;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** The scripts and styles, all from jars. */
public final class Assets {
  private static final String WEBJARS = "/META-INF/resources/webjars/";
  private static final String ACE = WEBJARS + "ace-builds/1.44.0/";
  private static final Map<String, String> RESOURCES =
      Map.of(
          "htmx.js", WEBJARS + "htmx.org/2.0.11/dist/htmx.min.js",
          "echarts.js", WEBJARS + "echarts/5.3.1/dist/echarts.common.min.js",
          "ace.js", ACE + "src-min-noconflict/ace.js",
          "ace-sql.js", ACE + "src-min-noconflict/mode-sql.js",
          "ace.css", ACE + "css/ace.css");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  /** Browsers keep an asset for good, so its address changes with each start of the server. */
  private static final String EDITION =
      Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);

  private Assets() {}

  public static String url(String file) {
    return Gate.ASSETS_PATH + "/" + file + "?" + EDITION;
  }

  static void addTo(RoutesConfig server) {
    server.get(
        Gate.ASSETS_PATH + "/<file>",
        context -> {
          String file = context.pathParam("file");
          String type = TYPES.get(StringUtils.substringAfter(file, '.'));
          InputStream content =
              file.matches("[a-z-]+\\.[a-z]+")
                  ? Assets.class.getResourceAsStream(RESOURCES.getOrDefault(file, file))
                  : null;
          if (type == null || content == null) {
            throw new NotFoundException("There is no such file");
          }
          context
              .header("Cache-Control", "max-age=31536000, immutable")
              .contentType(type + "; charset=utf-8")
              .result(content);
        });
  }
}
