package dev.freshet.http.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.app.Background;
import dev.freshet.app.Freshet;
import dev.freshet.app.Updates;
import dev.freshet.definition.Json;
import dev.freshet.http.Call;
import dev.freshet.http.Gate;
import dev.freshet.http.Inputs;
import dev.freshet.http.Site;
import dev.freshet.http.web.jte.StaticTemplates;
import dev.freshet.http.web.jte.Templates;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.registry.User;
import gg.jte.models.runtime.JteModel;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One request for a page, or from a form on one. */
final class Visit {
  static final Templates HTML = new StaticTemplates();

  /** A run that ends within this shows its outcome at once, with no bar in between. */
  private static final Duration SHORT_RUN = Duration.ofMillis(1_500);

  /** Marks a response to htmx as a message to show instead of the requested content. */
  private static final String PROBLEM_HEADER = "Freshet-Problem";

  /** Names the parameter with which the page repeats the request once the user confirms. */
  private static final String CONFIRM_HEADER = "Freshet-Confirm";

  private final Context context;
  private final Site site;
  private final Map<String, String> flashes;

  Visit(Context context, Site site, Map<String, String> flashes) {
    this.context = context;
    this.site = site;
    this.flashes = flashes;
  }

  Context context() {
    return context;
  }

  Site site() {
    return site;
  }

  Call call() {
    return Call.of(context);
  }

  Freshet freshet() {
    return call().freshet().withConfirmation(checked("yes"));
  }

  User user() {
    return call().freshet().caller();
  }

  /** The path's {@code {name}}. */
  String name() {
    return call().name();
  }

  String url() {
    return context.path() + (context.queryString() == null ? "" : "?" + context.queryString());
  }

  /** Whether htmx asks, from within a page. */
  boolean isPartial() {
    return context.header("HX-Request") != null;
  }

  /** The values of a form's field, or else of the query string's parameter. */
  List<String> all(String key) {
    List<String> posted =
        context.method().equals(HandlerType.POST) ? context.formParams(key) : List.of();
    return (posted.isEmpty() ? context.queryParams(key) : posted)
        .stream().map(value -> value.replace("\r\n", "\n")).toList();
  }

  /** The values that are not empty. */
  List<String> chosen(String key) {
    return all(key).stream().filter(value -> !value.isEmpty()).toList();
  }

  /** For fields that repeat together, their values row by row. */
  List<List<String>> rows(String... keys) {
    List<List<String>> columns = Stream.of(keys).map(this::all).toList();
    return IntStream.range(0, columns.stream().mapToInt(List::size).min().orElse(0))
        .mapToObj(i -> columns.stream().map(column -> column.get(i)).toList())
        .toList();
  }

  /** Rows of two fields, without those that are empty in both. */
  Map<String, String> pairs(String key, String value) {
    Map<String, String> pairs = new LinkedHashMap<>();
    rows(key, value).forEach(row -> pairs.put(row.get(0), row.get(1)));
    pairs.remove("", "");
    return pairs;
  }

  /** The first value that is not empty, as it was sent, or else empty. */
  String text(String key) {
    return chosen(key).stream().findFirst().orElse("");
  }

  /** Without outer white space. Null if that leaves nothing. */
  @Nullable String optional(String key) {
    return StringUtils.stripToNull(text(key));
  }

  String required(String key, String what) {
    String value = optional(key);
    if (value == null) {
      throw new UsageException("Give " + what);
    }
    return value;
  }

  boolean checked(String key) {
    return optional(key) != null;
  }

  /** A whole number that is not negative. */
  @Nullable Long number(String key) {
    String value = optional(key);
    if (value != null && !value.matches("\\d{1,9}")) {
      throw new UsageException("\"" + value + "\" is not a whole number of up to nine digits");
    }
    return value == null ? null : Long.valueOf(value);
  }

  int number(String key, int otherwise) {
    return Objects.requireNonNullElse(number(key), (long) otherwise).intValue();
  }

  /** The named fields as a definition's keys. A blank one is null, which removes its key. */
  ObjectNode keys(String... names) {
    ObjectNode keys = Json.MAPPER.createObjectNode();
    Stream.of(names).forEach(name -> keys.put(name, optional(name)));
    return keys;
  }

  /** Like {@link #keys}, but omits a field that the form did not submit, so its key is kept. */
  ObjectNode getSubmittedKeys(String... names) {
    return keys(Stream.of(names).filter(name -> !all(name).isEmpty()).toArray(String[]::new));
  }

  /** The named fields as a record. A blank one is left out. */
  <T extends Record> T bind(Class<T> type, String... names) {
    return Inputs.bind(keys(names).removeNulls(), type);
  }

  void page(Section section, String title, JteModel body) {
    String flash = isPartial() ? null : flashes.remove(Gate.csrfToken(context));
    Long run = number("run");
    fragment(
        HTML.layoutApp(
            title,
            section,
            user(),
            Gate.csrfToken(context),
            flash,
            run == null ? null : RunPages.banner(this, run),
            body));
  }

  /** For those who have not signed in. */
  void barePage(String title, JteModel body) {
    fragment(HTML.layoutBare(title, body));
  }

  void fragment(JteModel html) {
    context.contentType("text/html; charset=utf-8").result(html.render().getBytes(UTF_8));
  }

  /** Responds to htmx with 200, because the browser logs an error status as a fault of the page. */
  void sendProblem(int status, String message) {
    context
        .status(HttpStatus.OK)
        .header(PROBLEM_HEADER, Integer.toString(status))
        .contentType("text/plain; charset=utf-8")
        .result(message.getBytes(UTF_8));
  }

  /** Has the page show a dialog, and on confirmation repeat the request with {@code parameter}. */
  void requestConfirmation(String parameter, int status, String consequences) {
    context.header(CONFIRM_HEADER, parameter);
    sendProblem(status, consequences.lines().map(Show::sentence).collect(Collectors.joining("\n")));
  }

  void go(String url) {
    if (isPartial()) {
      context.status(HttpStatus.OK).header("HX-Redirect", url);
    } else {
      context.status(HttpStatus.SEE_OTHER).header("Location", url);
    }
  }

  /** The next page says what was done. */
  void go(String url, String done) {
    flashes.put(Gate.csrfToken(context), done);
    go(url);
  }

  /** The page from which the request came, without the run that it showed. */
  String back() {
    return To.local(
        String.valueOf(context.header("Referer"))
            .replaceFirst("^https?://[^/]*", "")
            .replaceFirst("[?&]run=\\d+$", ""));
  }

  /** Starts a run, and goes to a page that shows its progress. */
  void start(String url, Function<Updates, RunReport> work) {
    Background.Started started = Background.start(freshet(), work);
    started
        .report()
        .handle((report, failure) -> true)
        .completeOnTimeout(false, SHORT_RUN.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    go(To.of(url, "run", started.run()));
  }

  /** For work that is taken back if it fails: the form then says why, and stays. */
  void finish(String url, RunReport report) {
    if (report.datasets().stream().noneMatch(dataset -> dataset.state() == RunState.SUCCEEDED)) {
      throw new FreshetException(
          report.datasets().stream()
              .map(DatasetReport::message)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse("The run was " + report.state()));
    }
    go(To.of(url, "run", report.run()));
  }
}
