package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.DeniedException;
import dev.freshet.app.Freshet;
import dev.freshet.app.SignIn;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** Stands before every route, and lets in only those who have a token or a session. */
public final class Gate {
  public static final String SIGN_IN_PATH = "/login";
  public static final String ASSETS_PATH = "/assets";
  public static final String CSRF_HEADER = "X-CSRF-Token";

  private static final String COOKIE = "freshet_session";
  private static final String BEARER = "Bearer ";
  private static final Set<String> OPEN = Set.of("/healthz", SIGN_IN_PATH, SignIn.WELCOME_PATH);
  private static final int OPEN_BODY_BYTES = 16 << 10;
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src"
          + " 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private final Site site;

  Gate(Site site) {
    this.site = site;
  }

  void admit(Context context) {
    context
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    boolean changes = !List.of(HandlerType.GET, HandlerType.HEAD).contains(context.method());
    if (OPEN.contains(context.path())
        || (!changes && context.path().startsWith(ASSETS_PATH + "/"))) {
      if (changes) {
        requireOwnPage(context);
        requireFit(context, OPEN_BODY_BYTES);
      }
      return;
    }
    String authorization = context.header("Authorization");
    Freshet caller = authorization == null ? bySession(context, changes) : byToken(authorization);
    if (!context.path().endsWith("/uploads")) {
      requireFit(context, Limits.BODY_BYTES);
    } else if (context.req().getContentLengthLong()
        > site.limits().uploadBytes() + OPEN_BODY_BYTES) {
      throw site.limits().uploadTooLarge();
    }
    context.attribute(Call.class.getName(), new Call(context, caller, site));
  }

  private Freshet byToken(String authorization) {
    return Optional.of(authorization)
        .filter(text -> text.regionMatches(true, 0, BEARER, 0, BEARER.length()))
        .flatMap(text -> site.signIn().byToken(text.substring(BEARER.length()).strip()))
        .orElseThrow(
            () ->
                unknown(
                    "This token is not known, was revoked or has expired. Get one with: freshet"
                        + " token create USER"));
  }

  private Freshet bySession(Context context, boolean changes) {
    Freshet caller =
        session(context)
            .flatMap(site.signIn()::bySession)
            .orElseThrow(() -> unknown("Sign in, or send the header Authorization: Bearer TOKEN"));
    if (changes) {
      requireOwnPage(context);
      if (!MessageDigest.isEqual(
          csrfToken(context).getBytes(UTF_8),
          String.valueOf(context.header(CSRF_HEADER)).getBytes(UTF_8))) {
        throw new DeniedException(
            "This page is from an earlier session. Load it again. A program should send a token");
      }
    }
    return caller;
  }

  /** Browsers say where a request comes from. Other clients say nothing, and cannot be tricked. */
  private void requireOwnPage(Context context) {
    String from = context.header("Sec-Fetch-Site");
    String origin = context.header("Origin");
    boolean own =
        from != null
            ? from.equals("same-origin")
            : origin == null
                || origin.endsWith("://" + context.host())
                || origin.equals(String.valueOf(site.url()));
    if (!own) {
      throw new DeniedException("This request came from another site's page");
    }
  }

  private static void requireFit(Context context, long bytes) {
    if (context.req().getContentLengthLong() > bytes) {
      throw Limits.bodyTooLarge(bytes);
    } else if (context.isMultipart()) {
      throw new HttpResponseException(
          HttpStatus.UNSUPPORTED_MEDIA_TYPE.getCode(),
          "Only an upload is sent as a multipart form");
    }
  }

  private static HttpResponseException unknown(String message) {
    return new HttpResponseException(HttpStatus.UNAUTHORIZED.getCode(), message);
  }

  public static Optional<String> session(Context context) {
    return Optional.ofNullable(context.cookie(COOKIE));
  }

  /** What a session's pages send with each change. It does not give the session away. */
  public static String csrfToken(Context context) {
    return DigestUtils.sha256Hex("csrf " + session(context).orElse(""));
  }

  /** An empty session takes the cookie away. */
  public static void keepSession(Context context, Site site, String session) {
    int seconds = session.isEmpty() ? 0 : (int) SignIn.SESSION_LIFETIME.toSeconds();
    context.cookie(
        new Cookie(COOKIE, session, "/", seconds, site.isSecure(), true, null, SameSite.LAX));
  }

  /** Behind a proxy, that of the proxy's own client. */
  public static String address(Context context, Site site) {
    String forwarded = context.header("X-Forwarded-For");
    return site.url() == null || forwarded == null
        ? context.ip()
        : StringUtils.right(forwarded.substring(forwarded.lastIndexOf(',') + 1).strip(), 64);
  }
}
