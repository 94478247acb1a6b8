package dev.freshet.http;

import dev.freshet.FreshetException;
import dev.freshet.app.ConnectInfo;
import dev.freshet.app.Freshet;
import dev.freshet.app.SignIn;
import dev.freshet.http.api.Api;
import dev.freshet.http.iceberg.CatalogRoutes;
import dev.freshet.http.web.Pages;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.config.SizeUnit;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.MethodNotAllowedResponse;
import io.javalin.router.EndpointNotFound;
import io.javalin.util.JavalinException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The web UI, the REST API and the Iceberg catalog of one home, on one port. */
public final class Server implements AutoCloseable {
  /**
   * Where to listen.
   *
   * @param port 0 for any that is free
   * @param url where users reach it, if that is through a proxy
   */
  public record Settings(String host, int port, @Nullable URI url, Limits limits) {}

  /** Each request that waits for a run has one, so there are more than the queue holds runs. */
  private static final int MOST_THREADS = 1_000;

  private final Settings settings;
  private final Consumer<String> log;
  private final Site site;
  private final Pages pages;
  private final Javalin javalin;
  private volatile boolean stopping;

  private Server(Freshet freshet, Settings settings, Consumer<String> log) {
    this.settings = settings;
    this.log = log;
    this.site =
        new Site(
            new SignIn(freshet),
            settings.limits(),
            new QuerySlots(settings.limits().queryTime()),
            settings.url(),
            () -> stopping);
    this.pages = new Pages(site);
    this.javalin = Javalin.create(config -> configure(config, freshet.home().tmp()));
  }

  /** Returns once it listens. What an admin should know goes to {@code log}. */
  public static Server start(Freshet freshet, Settings settings, Consumer<String> log) {
    freshet.engine().limitQuerySpill(settings.limits().spillBytes());
    Server server = new Server(freshet, settings, log);
    try {
      server.javalin.start();
    } catch (JavalinException e) {
      Throwable cause = ExceptionUtils.getRootCause(e);
      throw new FreshetException(
          "Cannot listen on %s port %d: %s. Choose another with --host or --port"
              .formatted(
                  settings.host(),
                  settings.port(),
                  Objects.requireNonNullElse(cause.getMessage(), "there is no such address")),
          e);
    }
    return server;
  }

  /** Where users reach it, with no slash at its end. */
  public String url() {
    if (settings.url() != null) {
      return settings.url().toString();
    }
    String host = settings.host().matches("0\\.0\\.0\\.0|::") ? "localhost" : settings.host();
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port();
  }

  public int port() {
    return javalin.port();
  }

  /** Tells the home where its server is. While that has no admin, returns a link that makes one. */
  public Optional<String> announce() {
    return site.signIn().open(url());
  }

  /** Each as its method, a space and its path. */
  public List<String> routes() {
    return javalin.unsafe.internalRouter.allHttpHandlers().stream()
        .map(handler -> handler.endpoint)
        .filter(endpoint -> endpoint.method.isHttpMethod())
        .map(endpoint -> endpoint.method.name() + " " + endpoint.path)
        .toList();
  }

  private void configure(JavalinConfig config, Path temporary) {
    config.startup.showJavalinBanner = false;
    config.startup.startupWatcherEnabled = false;
    config.jetty.host = settings.host();
    config.jetty.port = settings.port();
    config.jetty.threadPool = new QueuedThreadPool(MOST_THREADS, 8);
    config.jetty.multipartConfig.cacheDirectory(temporary.toString());
    config.jetty.multipartConfig.maxFileSize(settings.limits().uploadBytes(), SizeUnit.BYTES);
    config.jetty.multipartConfig.maxTotalRequestSize(
        settings.limits().uploadBytes() + Limits.MEGABYTE, SizeUnit.BYTES);
    config.jetty.multipartConfig.maxInMemoryFileSize(1, SizeUnit.MB);
    config.jetty.modifyServer(server -> server.setErrorHandler(new MalformedRequests()));
    config.http.maxRequestSize = Limits.BODY_BYTES;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;

    RoutesConfig routes = config.routes;
    routes.before(new Gate(site)::admit);
    routes.get("/healthz", context -> context.result("ok\n"));
    routes.get("/metrics", context -> Metrics.send(Call.of(context)));
    Api.addTo(routes);
    CatalogRoutes.addTo(routes);
    pages.addTo(routes);
    routes.exception(Exception.class, this::refuse);
    routes.exception(HttpResponseException.class, this::refuse);
  }

  private void refuse(Exception cause, Context context) {
    Failure failure = failure(cause, context);
    if (failure.status() == HttpStatus.INTERNAL_SERVER_ERROR.getCode()
        && !(cause instanceof UncheckedIOException && context.res().isCommitted())) {
      log.accept(
          context.method().name()
              + " "
              + context.path()
              + " failed: "
              + ExceptionUtils.getStackTrace(cause));
    }
    HttpServletResponse response = context.res();
    if (response.isCommitted()) {
      // Jetty then drops the connection, which tells the client that the body is not whole.
      Uncheck.run(() -> response.sendError(-1));
      return;
    }
    response.resetBuffer();
    context.removeHeader("Content-Disposition").status(failure.status());
    if (context.status() == HttpStatus.UNAUTHORIZED) {
      context.header("WWW-Authenticate", "Bearer");
    } else if (context.status() == HttpStatus.TOO_MANY_REQUESTS) {
      context.header("Retry-After", "15");
    }
    if (context.path().startsWith(ConnectInfo.CATALOG_PATH + "/")) {
      CatalogRoutes.refuse(context, failure, cause);
    } else if (context.path().matches("/api/.*|/metrics|/healthz")) {
      Call.send(context, failure.document());
    } else {
      pages.refuse(context, failure);
    }
  }

  private static Failure failure(Exception cause, Context context) {
    if (cause instanceof EndpointNotFound) {
      return new Failure(
          HttpStatus.NOT_FOUND.getCode(),
          "There is nothing at this address. The API's routes are in " + Api.PATH + Api.DOCUMENT);
    } else if (cause instanceof MethodNotAllowedResponse) {
      return new Failure(
          HttpStatus.METHOD_NOT_ALLOWED.getCode(),
          "This address does not take "
              + context.req().getMethod()
              + ". See "
              + Api.PATH
              + Api.DOCUMENT);
    }
    return Failure.of(cause);
  }

  /** Stops queries, and then listens no more. Runs are the home's to stop, before this. */
  @Override
  public void close() {
    stopping = true;
    site.slots().stop();
    javalin.stop();
  }
}
