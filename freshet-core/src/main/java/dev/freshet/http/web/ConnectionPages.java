package dev.freshet.http.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.app.Connections;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Define.Existing;
import dev.freshet.app.Discover;
import dev.freshet.app.Folders;
import dev.freshet.app.Redefinition;
import dev.freshet.app.Remove;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Rule;
import dev.freshet.strategy.UpdateOptions;
import gg.jte.models.runtime.JteModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connections: their settings, their tables and their rules. */
public final class ConnectionPages {
  /** A rule, and the tables that it matched at the last synchronisation. */
  public record Applied(Rule rule, List<Connections.Match> matches) {}

  private ConnectionPages() {}

  static void addTo(Router routes) {
    routes.get(
        "/connections",
        visit ->
            visit.page(
                Section.CONNECTIONS,
                "Connections",
                Visit.HTML.connectionList(connections(visit).list(), visit.user())));
    routes.get(
        "/new-connection",
        visit ->
            visit.page(Section.CONNECTIONS, "Add a connection", Visit.HTML.connectionCreate()));
    routes.post(
        "/new-connection/test",
        visit ->
            test(
                visit,
                visit.required("name", "the connection a name"),
                login(visit),
                Existing.REFUSE));
    routes.post("/new-connection", ConnectionPages::create);

    routes.get(
        "/connections/{name}",
        visit -> tab(visit, "", connection -> tables(visit, connection, null)));
    routes.post(
        "/connections/{name}/test",
        visit ->
            test(
                visit,
                visit.name(),
                visit.checked("url") ? login(visit) : visit.keys(),
                Existing.AMEND));
    routes.post(
        "/connections/{name}/synchronise",
        visit -> {
          Discover.Discovery found = new Discover(visit.freshet()).run(visit.name());
          visit.fragment(tables(visit, connections(visit).show(visit.name()), found));
        });
    routes.get(
        "/connections/{name}/table",
        visit ->
            visit.fragment(
                Visit.HTML.connectionTable(
                    connections(visit).table(visit.name(), visit.text("table")),
                    Attempt.of(
                        () ->
                            visit
                                .call()
                                .bounded(
                                    () ->
                                        connections(visit)
                                            .preview(visit.name(), visit.text("table")))))));
    routes.post("/connections/{name}/select", ConnectionPages::select);
    routes.get(
        "/connections/{name}/queries",
        visit ->
            tab(
                visit,
                "queries",
                connection ->
                    Visit.HTML.connectionQueries(
                        connection,
                        new Datasets(visit.freshet())
                            .describe(
                                connection.datasets().stream()
                                    .filter(dataset -> dataset.definition().query() != null)
                                    .map(Dataset::name)
                                    .toList()))));

    routes.get(
        "/connections/{name}/rules",
        visit ->
            tab(
                visit,
                "rules",
                connection ->
                    Visit.HTML.connectionRules(
                        connection,
                        rules(connection).stream().map(rule -> applied(visit, rule)).toList())));
    routes.post(
        "/connections/{name}/rules/preview",
        visit ->
            visit.fragment(Visit.HTML.connectionMatches(applied(visit, rule(visit)).matches())));
    routes.post(
        "/connections/{name}/rules",
        visit -> changeRules(visit, rules -> rules.add(rule(visit)), "The rule is added."));
    routes.post(
        "/connections/{name}/rules/remove",
        visit ->
            changeRules(
                visit,
                rules ->
                    rules.removeIf(
                        rule ->
                            rule.tables().equals(visit.text("tables"))
                                && rule.cursor().equals(visit.text("cursor"))),
                "The rule is removed."));

    routes.get(
        "/connections/{name}/settings",
        visit -> tab(visit, "settings", Visit.HTML::connectionSettings));
    routes.post(
        "/connections/{name}/settings",
        visit -> {
          new Define(visit.freshet()).connection(visit.name(), login(visit), Existing.AMEND);
          visit.go(visit.back(), "The connection is saved.");
        });
    routes.post(
        "/connections/{name}/remove",
        visit -> {
          new Remove(visit.freshet(), Redefinition.Mode.KEEP_DATA, () -> {})
              .connection(visit.name());
          visit.go("/connections", "Removed " + visit.name() + ".");
        });
  }

  private static void tab(Visit visit, String tab, Function<Connections.Info, JteModel> body) {
    Connections.Info connection = connections(visit).show(visit.name());
    visit.page(
        Section.CONNECTIONS,
        connection.name(),
        Visit.HTML.connectionFrame(connection, tab, body.apply(connection)));
  }

  private static JteModel tables(
      Visit visit, Connections.Info connection, Discover.@Nullable Discovery found) {
    Map<String, DatasetName> copies = new HashMap<>();
    connection
        .datasets()
        .forEach(
            dataset -> copies.putIfAbsent(Show.text(dataset.definition().table()), dataset.name()));
    return Visit.HTML.connectionTables(
        connection,
        connections(visit).tables(connection.name()),
        copies,
        found,
        new Folders(visit.freshet()).list());
  }

  /** A blank password leaves the stored one. */
  private static ObjectNode login(Visit visit) {
    ObjectNode keys =
        visit.getSubmittedKeys(
            "url", "user", "max_connections", "time_zone", "row_security", "block_writers");
    ObjectNode typeDefaults = visit.getSubmittedKeys("numeric", "array");
    if (!typeDefaults.isEmpty()) {
      keys.set("type_defaults", typeDefaults.removeNulls().isEmpty() ? null : typeDefaults);
    }
    return visit.text("password").isEmpty() ? keys : keys.put("password", visit.text("password"));
  }

  private static void test(Visit visit, String name, ObjectNode keys, Existing existing) {
    visit.fragment(
        Visit.HTML.partNotice(
            "good", "Connected to " + connections(visit).test(name, keys, existing) + "."));
  }

  private static void create(Visit visit) {
    String name = visit.required("name", "the connection a name");
    boolean connects = !visit.checked("offline");
    if (connects) {
      connections(visit).test(name, login(visit), Existing.REFUSE);
    }
    new Define(visit.freshet()).connection(name, login(visit), Existing.REFUSE);
    Attempt<String> product =
        Attempt.of(
            () ->
                connects
                    ? "Connected to "
                        + new Discover(visit.freshet()).run(name).product()
                        + ". Now select the tables to copy."
                    : "The connection is saved.");
    visit.go(
        To.connection(name),
        Objects.requireNonNullElse(
            product.value(), "The connection is saved. Synchronise it to list its tables."));
  }

  private static void select(Visit visit) {
    String folder = visit.required("folder", "the folder that the copies go into");
    List<DatasetName> copies = connections(visit).select(visit.name(), visit.all("table"), folder);
    String listing = To.listing(new Folders(visit.freshet()).show(folder));
    if (visit.checked("load")) {
      visit.start(
          listing,
          updates ->
              updates.update(
                  copies.stream().map(DatasetName::toString).toList(),
                  false,
                  UpdateOptions.BY_POLICY));
    } else {
      visit.go(
          listing,
          "Added " + Show.count(copies.size(), "table") + ". Update the folder to load them.");
    }
  }

  private static List<Rule> rules(Connections.Info connection) {
    return connection.definition() == null ? List.of() : connection.definition().rules();
  }

  private static Rule rule(Visit visit) {
    return visit.bind(Rule.class, "tables", "cursor", "lookback", "reconcile");
  }

  private static Applied applied(Visit visit, Rule rule) {
    return new Applied(rule, connections(visit).matches(visit.name(), rule));
  }

  private static void changeRules(Visit visit, Consumer<List<Rule>> change, String done) {
    List<Rule> rules = new ArrayList<>(rules(connections(visit).show(visit.name())));
    change.accept(rules);
    new Define(visit.freshet())
        .connection(visit.name(), visit.keys().putPOJO("rules", rules), Existing.AMEND);
    visit.go(visit.back(), done);
  }

  private static Connections connections(Visit visit) {
    return new Connections(visit.freshet());
  }
}
