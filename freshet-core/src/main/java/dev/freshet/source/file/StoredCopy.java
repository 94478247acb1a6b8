package dev.freshet.source.file;

import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Sql;
import dev.freshet.source.Field;
import dev.freshet.store.Checksums;
import dev.freshet.store.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The stored rows of a loaded file, which stand in for it once it is gone. */
final class StoredCopy implements Table {
  private final Version version;
  private final KnownFile file;
  private final Opening opening;

  StoredCopy(Version version, KnownFile file, Opening opening) {
    this.version = version;
    this.file = file;
    this.opening = opening;
  }

  @Override
  public List<FileColumn> columns() {
    return file.layout().columns().stream()
        .map(
            column -> {
              String name = renamed(column.name());
              return new FileColumn(name, opening.wanted(name).orElse(column.type()));
            })
        .toList();
  }

  /** The name that a stored column has under today's {@code rename}. */
  private String renamed(String stored) {
    return opening.renamed(
        file.layout().options().rename().entrySet().stream()
            .filter(rename -> Names.same(rename.getValue(), stored))
            .map(rename -> rename.getKey())
            .findFirst()
            .orElse(stored));
  }

  @Override
  public String from(Scan scan) {
    Checksums.verifyAll(version);
    List<String> tests = new ArrayList<>(List.of("true"));
    position(FileSnapshot.FILE_COLUMN)
        .ifPresent(i -> tests.add(Sql.column(i) + " = " + Sql.literal(file.label())));
    if (own("_deleted_at").isEmpty()) {
      position("_deleted_at").ifPresent(i -> tests.add(Sql.column(i) + " is null"));
    }
    return "(from %s where %s)".formatted(version.rows().sql(), String.join(" and ", tests));
  }

  @Override
  public Optional<String> value(Field field, Scan scan) {
    return own(field.column().name())
        .flatMap(this::position)
        .map(i -> scan.convert(Sql.column(i), version.columns().get(i).type(), field));
  }

  /** The stored name of the file's own column that now has this name. */
  private Optional<String> own(String name) {
    return file.layout().columns().stream()
        .map(FileColumn::name)
        .filter(stored -> Names.same(renamed(stored), name))
        .findFirst();
  }

  private Optional<Integer> position(String name) {
    List<Column> columns = version.columns();
    return IntStream.range(0, columns.size())
        .filter(i -> Names.same(columns.get(i).name(), name))
        .boxed()
        .findFirst();
  }
}
