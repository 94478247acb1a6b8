package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Problem;
import dev.freshet.engine.Engine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which datasets each view reads, as its SQL says. The engine starts only if there is a view. */
public final class Lineage {
  private final Engine engine;
  private final Definitions definitions;
  private final Set<DatasetName> known;
  private final Map<DatasetName, Derivation> queries = new HashMap<>();
  private @Nullable Map<DatasetName, List<DatasetName>> readers;

  public Lineage(Engine engine, Definitions definitions) {
    this(engine, definitions, definitions.datasets().keySet());
  }

  private Lineage(Engine engine, Definitions definitions, Set<DatasetName> known) {
    this.engine = engine;
    this.definitions = definitions;
    this.known = known;
  }

  /**
   * What is wrong with views after a change of definitions: SQL that is not allowed, a name that no
   * dataset has, an input that was removed or is another project's, or a cycle.
   */
  public static List<Problem> problems(Engine engine, Definitions before, Definitions after) {
    Set<DatasetName> known = new TreeSet<>(after.datasets().keySet());
    known.addAll(before.datasets().keySet());
    Lineage lineage = new Lineage(engine, after, known);
    List<Problem> problems = new ArrayList<>();
    for (DatasetName name : after.datasets().keySet()) {
      try {
        lineage.mentions(name).stream()
            .flatMap(input -> lineage.fault(name, input).stream())
            .forEach(message -> problems.add(Problem.of(name, message, "view")));
      } catch (InvalidDefinitions e) {
        problems.addAll(e.problems());
      } catch (UsageException e) {
        problems.add(Problem.of(name, FreshetException.describe(e), "view"));
      }
    }
    if (!problems.isEmpty()) {
      return problems;
    }
    Set<DatasetName> seen = new HashSet<>();
    after.datasets().keySet().forEach(name -> lineage.findCycles(name, List.of(), seen, problems));
    return problems;
  }

  /** Whether it was made for this very object. */
  @SuppressWarnings("ReferenceEquality")
  public boolean describes(Definitions others) {
    return definitions == others;
  }

  /** A view's SQL or steps. */
  public synchronized Derivation query(DatasetName view) {
    return queries.computeIfAbsent(view, name -> derivation(definitions.dataset(name)));
  }

  private Derivation derivation(Dataset view) {
    String sql = view.definition().view();
    return sql == null
        ? new StepQuery(engine, view, known)
        : DatasetQuery.ofView(engine, sql, known);
  }

  /**
   * The datasets that this one reads directly, in order of name. A project's copy does not read its
   * origin: it has its own version of those rows.
   */
  public List<DatasetName> inputs(DatasetName name) {
    Optional<DatasetName> own =
        Objects.requireNonNull(definitions.datasets().get(name)).derivesFromDatasets()
            ? definitions.origin(name)
            : Optional.of(name);
    return mentions(name).stream().filter(input -> !own.equals(Optional.of(input))).toList();
  }

  private List<DatasetName> mentions(DatasetName name) {
    DatasetDefinition definition = Objects.requireNonNull(definitions.datasets().get(name));
    return definition.computesRows() ? query(name).inputs() : List.of();
  }

  private Optional<String> fault(DatasetName name, DatasetName input) {
    if (!definitions.datasets().containsKey(input)) {
      String kind = definitions.origin(name).isPresent() ? "project's copy" : "view";
      return Optional.of("it reads %s. Change or remove the %s first".formatted(input, kind));
    }
    return definitions.isProject(input.folder()) && !Names.same(input.folder(), name.folder())
        ? Optional.of(
            "it reads %s, which is private to its project. Read the catalog's dataset, or publish that one first"
                .formatted(input))
        : Optional.empty();
  }

  /** The views that read this dataset directly, in order of name. */
  public synchronized List<DatasetName> readers(DatasetName name) {
    if (readers == null) {
      Map<DatasetName, List<DatasetName>> index = new HashMap<>();
      for (DatasetName view : definitions.datasets().keySet()) {
        inputs(view)
            .forEach(input -> index.computeIfAbsent(input, first -> new ArrayList<>()).add(view));
      }
      readers = index;
    }
    return List.copyOf(readers.getOrDefault(name, List.of()));
  }

  /** These datasets, and all that a chain of {@code neighbours} leads to. */
  public static Set<DatasetName> reach(
      Collection<DatasetName> start, Function<DatasetName, Stream<DatasetName>> neighbours) {
    Set<DatasetName> reached = new TreeSet<>(start);
    Deque<DatasetName> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      neighbours.apply(open.pop()).filter(reached::add).forEach(open::push);
    }
    return reached;
  }

  /** The datasets, each after those of them that it reads, directly or not. */
  public List<DatasetName> inOrder(Set<DatasetName> names) {
    Set<DatasetName> ordered = new LinkedHashSet<>();
    names.forEach(name -> addAfterInputs(name, ordered));
    return ordered.stream().filter(names::contains).toList();
  }

  private void addAfterInputs(DatasetName name, Set<DatasetName> ordered) {
    if (!ordered.contains(name)) {
      inputs(name).forEach(input -> addAfterInputs(input, ordered));
      ordered.add(name);
    }
  }

  private void findCycles(
      DatasetName name, List<DatasetName> path, Set<DatasetName> seen, List<Problem> problems) {
    List<DatasetName> longer = new ArrayList<>(path);
    longer.add(name);
    if (path.contains(name)) {
      List<String> cycle =
          longer.stream().skip(path.indexOf(name)).map(DatasetName::toString).toList();

      problems.add(
          Problem.of(
              name,
              "it depends on itself: %s. Change one of these views so that it no longer reads the next"
                  .formatted(String.join(" reads ", cycle)),
              "view"));
    } else if (seen.add(name)) {
      inputs(name).forEach(input -> findCycles(input, longer, seen, problems));
    }
  }
}
