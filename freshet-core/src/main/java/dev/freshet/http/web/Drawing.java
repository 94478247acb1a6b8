package dev.freshet.http.web;

import dev.freshet.app.Datasets;
import dev.freshet.app.Graph;
import dev.freshet.definition.DatasetName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Where the boxes and lines of a lineage graph go. Each dataset stands right of all that it reads.
 */
public record Drawing(int width, int height, List<Box> boxes, List<String> lines) {
  public record Box(Datasets.Info dataset, int x, int y) {}

  public static final int BOX_WIDTH = 210;
  public static final int BOX_HEIGHT = 58;
  private static final int COLUMN = BOX_WIDTH + 70;
  private static final int ROW = BOX_HEIGHT + 20;
  private static final int MARGIN = 8;

  static Drawing of(Graph graph) {
    Map<DatasetName, List<DatasetName>> inputs =
        graph.edges().stream()
            .collect(
                Collectors.groupingBy(
                    Graph.Edge::to, Collectors.mapping(Graph.Edge::from, Collectors.toList())));
    Map<DatasetName, Integer> depths = new HashMap<>();
    Map<Integer, List<Datasets.Info>> columns =
        graph.datasets().stream()
            .collect(
                Collectors.groupingBy(
                    dataset -> depth(dataset.name(), inputs, depths),
                    TreeMap::new,
                    Collectors.toList()));
    int tallest = columns.values().stream().mapToInt(List::size).max().orElse(1);
    Map<DatasetName, Box> boxes = new LinkedHashMap<>();
    columns.forEach(
        (depth, column) -> {
          // Near its inputs, so that few lines cross.
          column.sort(
              Comparator.comparingDouble(
                  dataset ->
                      inputs.getOrDefault(dataset.name(), List.of()).stream()
                          .mapToInt(input -> Objects.requireNonNull(boxes.get(input)).y())
                          .average()
                          .orElse(0)));
          for (int i = 0; i < column.size(); i++) {
            boxes.put(
                column.get(i).name(),
                new Box(
                    column.get(i),
                    MARGIN + depth * COLUMN,
                    MARGIN + i * ROW + (tallest - column.size()) * ROW / 2));
          }
        });
    List<String> lines =
        graph.edges().stream()
            .map(
                edge ->
                    line(
                        Objects.requireNonNull(boxes.get(edge.from())),
                        Objects.requireNonNull(boxes.get(edge.to()))))
            .toList();
    return new Drawing(
        2 * MARGIN + (columns.size() - 1) * COLUMN + BOX_WIDTH,
        2 * MARGIN + (tallest - 1) * ROW + BOX_HEIGHT,
        List.copyOf(boxes.values()),
        lines);
  }

  private static int depth(
      DatasetName name,
      Map<DatasetName, List<DatasetName>> inputs,
      Map<DatasetName, Integer> known) {
    Integer depth = known.get(name);
    if (depth == null) {
      depth =
          inputs.getOrDefault(name, List.of()).stream()
              .mapToInt(input -> depth(input, inputs, known) + 1)
              .max()
              .orElse(0);
      known.put(name, depth);
    }
    return depth;
  }

  /** An SVG path. */
  private static String line(Box from, Box to) {
    int start = from.x() + BOX_WIDTH;
    return String.format(
        Locale.ROOT,
        "M%1$d %2$d C%5$d %2$d %5$d %4$d %3$d %4$d",
        start,
        from.y() + BOX_HEIGHT / 2,
        to.x() - 2,
        to.y() + BOX_HEIGHT / 2,
        (start + to.x()) / 2);
  }
}
