package dev.freshet.http;

import dev.freshet.BusyException;
import dev.freshet.ConfirmationException;
import dev.freshet.DeniedException;
import dev.freshet.FreshetException;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.nio.file.InvalidPathException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A failed request's status, and what to tell its sender.
 *
 * @param consequences what the request would do if repeated with {@code yes}; null if it would fail
 *     again
 */
public record Failure(int status, String message, @Nullable String consequences) {
  static final String UNEXPECTED =
      "Something unexpected went wrong. The server's log has the cause";

  public Failure(int status, String message) {
    this(status, message, null);
  }

  static Failure of(Throwable failure) {
    if (failure instanceof HttpResponseException refusal) {
      return new Failure(refusal.getStatus(), String.valueOf(refusal.getMessage()));
    }
    if (failure instanceof InvalidPathException path) {
      return new Failure(
          HttpStatus.BAD_REQUEST.getCode(), "A path is invalid: " + path.getReason());
    }
    if (!(failure instanceof FreshetException)) {
      return new Failure(HttpStatus.INTERNAL_SERVER_ERROR.getCode(), UNEXPECTED);
    }
    ConfirmationException unconfirmed =
        ExceptionUtils.throwableOfType(failure, ConfirmationException.class);
    return new Failure(
        status(failure).getCode(),
        FreshetException.describe(failure),
        unconfirmed == null ? null : unconfirmed.getConsequences());
  }

  /** A use case puts its action before a cause, and keeps that as the cause. */
  private static HttpStatus status(Throwable failure) {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (cause instanceof DeniedException) {
        return HttpStatus.FORBIDDEN;
      } else if (cause instanceof NotFoundException) {
        return HttpStatus.NOT_FOUND;
      } else if (cause instanceof BusyException) {
        return HttpStatus.TOO_MANY_REQUESTS;
      } else if (cause instanceof HttpResponseException refusal) {
        return HttpStatus.forStatus(refusal.getStatus());
      }
    }
    return failure instanceof UsageException
        ? HttpStatus.BAD_REQUEST
        : HttpStatus.UNPROCESSABLE_CONTENT;
  }

  /** The API's one shape of error. */
  public record Document(String error) {}

  Document document() {
    return new Document(message);
  }
}
