package dev.freshet.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.engine.Page;
import dev.freshet.project.Layers;
import dev.freshet.source.file.KnownFile;
import dev.freshet.strategy.FileDataset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads an upload with the settings that its load would use, which may be a dataset's. */
record UploadPreview(Freshet freshet, DatasetName name, Path file, Load.Order order) {
  private static final List<String> SELECTION_KEYS =
      List.of("types", "columns", "exclude", "where");

  Page readRows(Optional<Dataset> existing, int limit) {
    DatasetDefinition stored = existing.map(Dataset::definition).orElseGet(DatasetDefinition::none);
    boolean appends =
        order.appendsTo(existing.flatMap(dataset -> freshet.store().current(dataset.name())));
    DatasetDefinition loaded = order.applyTo(stored, file.toString(), appends);
    FileOptions options =
        appends
            ? order
                .options()
                .over(findEarlierOptions(existing.orElseThrow()))
                .over(loaded.fileOptions())
            : loaded.fileOptions();
    ObjectNode keys = Json.MAPPER.<ObjectNode>valueToTree(loaded).retain(SELECTION_KEYS);
    keys.put("file", file.toString()).setAll(Json.MAPPER.<ObjectNode>valueToTree(options));
    if (appends) {
      removeAbsentColumns(keys, options);
    }
    return readRows(keys, limit);
  }

  /** A file that is appended again keeps the options that it was appended with. */
  private FileOptions findEarlierOptions(Dataset dataset) {
    Path target =
        UploadedFiles.directory(freshet.home(), dataset.name()).resolve(file.getFileName());
    return FileDataset.inventory(Layers.findSourceVersion(freshet.store(), dataset))
        .files()
        .stream()
        .filter(known -> Path.of(known.path()).equals(target))
        .map(KnownFile::own)
        .findFirst()
        .orElse(FileOptions.NONE);
  }

  /** The dataset's settings may name columns that only its other files have. */
  private void removeAbsentColumns(ObjectNode keys, FileOptions options) {
    if (Stream.of("rename", "types", "columns", "exclude").noneMatch(keys::has)) {
      return;
    }
    Set<String> present = new TreeSet<>(Names.ORDER);
    readRows(keys.deepCopy().remove(SELECTION_KEYS).without("rename"), 1)
        .columns()
        .forEach(column -> present.add(column.name()));
    options
        .rename()
        .forEach(
            (from, to) -> {
              if (present.contains(from)) {
                present.add(to);
              }
            });
    for (String key : List.of("rename", "types")) {
      keys.withObjectProperty(key)
          .properties()
          .removeIf(entry -> !present.contains(entry.getKey()));
    }
    for (String key : List.of("columns", "exclude")) {
      keys.withArrayProperty(key)
          .removeIf(
              pattern ->
                  present.stream().noneMatch(column -> Glob.matches(pattern.asText(), column)));
    }
  }

  private Page readRows(ObjectNode keys, int limit) {
    return new Preview(freshet)
        .source(new Dataset(name, Json.MAPPER.convertValue(keys, DatasetDefinition.class)), limit);
  }
}
