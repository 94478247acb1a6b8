package dev.freshet.http;

import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import org.apache.commons.io.FileUtils;

/**
 * What one request may ask of a server.
 *
 * @param spillBytes the temporary disk space of one query, for work that outgrows its memory
 */
public record Limits(long uploadBytes, Duration queryTime, long resultRows, long spillBytes) {
  public static final long MEGABYTE = 1 << 20;

  /** For all but uploads. It fits the largest file of definitions. */
  static final int BODY_BYTES = 8 << 20;

  public static final Limits DEFAULT =
      new Limits(2048 * MEGABYTE, Duration.ofMinutes(1), 1_000_000, 4096 * MEGABYTE);

  HttpResponseException uploadTooLarge() {
    return new HttpResponseException(
        HttpStatus.CONTENT_TOO_LARGE.getCode(),
        "The file is larger than the %d MB that this server takes. Compress it with gzip, or have an admin raise --max-upload"
            .formatted(uploadBytes / MEGABYTE));
  }

  static HttpResponseException bodyTooLarge(long limit) {
    return new HttpResponseException(
        HttpStatus.CONTENT_TOO_LARGE.getCode(),
        "The request is larger than %s. Send less at a time"
            .formatted(FileUtils.byteCountToDisplaySize(limit)));
  }
}
