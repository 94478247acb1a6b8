package dev.freshet.care;

import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;

/** A table of 1,000 orders, a view of it, and ways to look at what is stored. */
abstract class Shop extends SqliteCase {
  static final String TOTALS = "select count(*), sum(total) from s.orders";
  private int changes;

  /** Takes more settings for the table, each after a comma. */
  final void open(String settings) {
    db.execute(
        """
        create table orders (id integer primary key, shop integer, total integer);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 1000)
        insert into orders select i, i % 7, i from n\
        """);
    define(
        """
        s.orders: {connection: db, table: orders%s}
        s.sums: {view: 'select shop, sum(total) as total from s.orders group by all'}\
        """
            .formatted(settings));
    update("s");
  }

  /** Inserts, edits and deletes a row of the source. */
  final void change() {
    changes++;
    db.execute(
        """
        insert into orders values (1000 + %1$d, 1, 5);
        update orders set total = -total where id = %1$d;
        delete from orders where id = 500 + %1$d\
        """
            .formatted(changes));
  }

  final void changeAndUpdate(int times, String... names) {
    for (int i = 0; i < times; i++) {
      change();
      update(names);
    }
  }

  final List<String> operations(String name) {
    return cli.json("history", name).findValuesAsText("operation");
  }

  final Path location(String name) {
    return Path.of(cli.json("show", name, "--no-profile").get("location").asText());
  }

  final Path beside(String name) {
    return cli.home().resolveSibling(name);
  }

  static List<Path> files(Path directory, String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
          .sorted()
          .toList();
    }
  }

  /** Also searches inside Avro files. A Parquet file's statistics hold its extreme values. */
  static List<Path> findFilesContaining(Path directory, String text) throws IOException {
    List<Path> matches = new ArrayList<>();
    for (Path file : files(directory, "")) {
      StringBuilder content = new StringBuilder();
      if (file.toString().endsWith(".avro")) {
        try (DataFileReader<Object> records =
            new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
          records.forEach(content::append);
        }
      } else if (!file.endsWith("locks")) {
        content.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
      if (content.indexOf(text) >= 0) {
        matches.add(file);
      }
    }
    return matches;
  }

  /** Each file's content and time. */
  static Map<Path, String> fingerprint(Path directory) throws IOException {
    Map<Path, String> all = new TreeMap<>();
    for (Path file : files(directory, "")) {
      all.put(
          file, Arrays.hashCode(Files.readAllBytes(file)) + " " + Files.getLastModifiedTime(file));
    }
    return all;
  }
}
