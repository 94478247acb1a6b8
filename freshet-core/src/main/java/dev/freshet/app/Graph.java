package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Right;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a dataset is computed from and what is computed from it, as far as the caller may read. */
public record Graph(List<Datasets.Info> datasets, List<Edge> edges) {
  /** {@code to} reads {@code from}, or is a project's copy of it. */
  public record Edge(DatasetName from, DatasetName to) {}

  public static Graph around(Freshet freshet, String name) {
    Guard guard = freshet.guard();
    DatasetName centre = guard.dataset(name, Right.READ).name();
    Set<DatasetName> readable = guard.visible().datasets().keySet();
    List<Edge> all =
        readable.stream()
            .flatMap(
                to -> guard.upstream(to).filter(readable::contains).map(from -> new Edge(from, to)))
            .toList();
    Set<Edge> edges = new LinkedHashSet<>();
    follow(centre, all.stream().collect(Collectors.groupingBy(Edge::to)), Edge::from, edges);
    follow(centre, all.stream().collect(Collectors.groupingBy(Edge::from)), Edge::to, edges);
    Set<DatasetName> names = new TreeSet<>(Set.of(centre));
    edges.forEach(edge -> names.addAll(List.of(edge.from(), edge.to())));
    return new Graph(new Datasets(freshet).describe(guard, names), List.copyOf(edges));
  }

  private static void follow(
      DatasetName start,
      Map<DatasetName, List<Edge>> next,
      Function<Edge, DatasetName> end,
      Set<Edge> found) {
    for (Edge edge : next.getOrDefault(start, List.of())) {
      if (found.add(edge)) {
        follow(end.apply(edge), next, end, found);
      }
    }
  }
}
