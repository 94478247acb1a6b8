package dev.freshet.source.file;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The files behind one version of a dataset. It is saved with the rows, so rollback restores it.
 */
public record Inventory(List<KnownFile> files) {
  public static final Inventory EMPTY = new Inventory(List.of());

  /** The files of a glob mostly share one layout, which is then written once. */
  private record Saved(List<KnownFile.Layout> layouts, List<Entry> files) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Entry(
      String path,
      String label,
      KnownFile.Origin origin,
      @Nullable FileOptions own,
      Stamp stamp,
      int layout) {}

  public static Inventory parse(String text) {
    Saved saved = Json.read(text, Saved.class);
    return new Inventory(
        saved.files().stream()
            .map(
                entry ->
                    new KnownFile(
                        entry.path(),
                        entry.label(),
                        entry.origin(),
                        Objects.requireNonNullElse(entry.own(), FileOptions.NONE),
                        entry.stamp(),
                        saved.layouts().get(entry.layout())))
            .toList());
  }

  public String saved() {
    List<KnownFile.Layout> layouts = files.stream().map(KnownFile::layout).distinct().toList();
    List<Entry> entries =
        files.stream()
            .map(
                file ->
                    new Entry(
                        file.path(),
                        file.label(),
                        file.origin(),
                        file.own().equals(FileOptions.NONE) ? null : file.own(),
                        file.stamp(),
                        layouts.indexOf(file.layout())))
            .toList();
    return Json.write(new Saved(layouts, entries));
  }

  /** The same files, at other paths. */
  public Inventory moved(UnaryOperator<String> paths) {
    return new Inventory(
        files.stream()
            .map(
                file ->
                    new KnownFile(
                        paths.apply(file.path()),
                        file.label(),
                        file.origin(),
                        file.own(),
                        file.stamp(),
                        file.layout()))
            .toList());
  }

  public boolean hasAppended() {
    return files.stream().anyMatch(file -> file.origin() == KnownFile.Origin.APPENDED);
  }

  /** Whether {@code load} brought every file, the one that is defined too, and none is left. */
  public boolean outlivesOriginals(String defined) {
    return files.stream().anyMatch(file -> file.path().equals(defined))
        && files.stream()
            .allMatch(
                file ->
                    file.origin() != KnownFile.Origin.DEFINED
                        && Files.notExists(Path.of(file.path())));
  }
}
