package dev.freshet.view.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.app.Freshet;
import dev.freshet.app.Preview;
import dev.freshet.definition.Column;
import dev.freshet.engine.Page;
import dev.freshet.testing.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
  private static Cli cli;
  private static Freshet freshet;

  @BeforeAll
  static void load(@TempDir Path directory) {
    cli = new Cli(directory);
    cli.apply(
        """
        datasets:
          s.a:
            view: |
              from (values (1, 'x', 'Ann B Lee', 10), (2, 'x', 'Bo', null), (3, 'y', null, 30))
              t(id, g, "Full Name", n)
          s.b:
            view: from (values ('x', 'ex', 1.5), ('z', 'zed', 2.5)) t(g, label, n)
          s.one: {view: select 1 as one}
        """);
    cli.ok("update", "s");
    freshet = Freshet.open(cli.home());
  }

  @AfterAll
  static void close() {
    freshet.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select: [n, ID]                                                    | n,id; 10,1; 30,3; null,2
          drop: [full name, n], rename: {id: g, g: id}                       | g,id; 1,x; 2,x; 3,y
          filter: n > 10 -- big, select: id                                  | id; 3
          select: id, add: {a: id * 2, id: a + 1}                            | id,a; 3,2; 5,4; 7,6
          filter: exists (from s.b where b.g = this.g), select: id           | id; 1; 2
          select: [g, n], replace: {g: {x: it's, y: null}, n: {10: 0}}       | g,n; it's,0; it's,null; null,30
          select: full name, replace: {column: full name, find: B, with: .}  | Full Name; .o; Ann . Lee; null
          select: g, replace: {column: g, pattern: (x), with: <\\1>}         | g; <x>; <x>; y
          select: n, fill: {n: 0}                                            | n; 0; 10; 30
          fill: {down: n, order_by: id, by: g}, select: [id, n]              | id,n; 1,10; 2,10; 3,30
          fill: {up: n, order_by: id}, select: [id, n]                       | id,n; 1,10; 2,30; 3,30
          split: {column: full name, on: ' ', into: [a, b]}, select: [a, b]  | a,b; Ann,B Lee; Bo,null; null,null
          select: g, dedupe                                                  | g; x; y
          dedupe: g, select: id                                              | id; 1; 3
          dedupe: {by: g, order_by: id desc}, select: id                     | id; 2; 3
          dedupe: {by: g, order_by: n desc}, select: id                      | id; 1; 3
          select: [id, g], join: {dataset: s.b, on: g, columns: label}       | id,g,label; 1,x,ex; 2,x,ex
          select: g, dedupe, join: {dataset: s.b, on: g, type: full, prefix: b_} | g,b_label,b_n; x,ex,1.5; y,null,null; z,zed,2.5
          join: {dataset: s.b, on: {g: g}, type: anti}, select: id           | id; 3
          filter: id = 1, select: [n, id], union: s.b                        | n,id,g,label; 1.5,null,x,ex; 10.0,1,null,null; 2.5,null,z,zed
          group: {by: g, n: sum(n), rows: count(*)}                          | g,n,rows; x,10,2; y,30,1
          group: {aggregate: {top: max(id)}}                                 | top; 3
          select: [g, id, n], pivot: {on: id, using: sum(n) + 1}             | g,1,2,3; x,11,null,null; y,null,null,31
          pivot: {on: n, using: count(*), by: g}                             | g,10,30,NULL; x,1,null,1; y,null,1,null
          pivot: {on: g, using: max(id), by: n, values: [y, q]}              | n,y,q; 10,null,null; 30,3,null; null,null,null
          filter: id < 3, select: [g, id, n], unpivot: {keep: g, value: v}   | g,name,v; x,id,1; x,id,2; x,n,10
          """)
  void aStepGivesItsRows(String steps, String rows) {
    define("s.a", steps);

    assertThat(preview()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          drop: n, select: [id, nn]              | step 2 (select): there is no column "nn". The columns are id, g, Full Name
          rename: {fullname: name}               | step 1 (rename): there is no column "fullname". Did you mean "Full Name"?
          drop: n, filter: idd > 1               | step 2 (filter): there is no column "idd". Did you mean "id"?
          drop: n, add: {n: n + 1}               | step 2 (add): there is no column "n"
          filter: this.idd > 1                   | step 1 (filter): there is no column "idd"
          join: {dataset: s.b, on: {g: lable}}   | step 1 (join): there is no column "lable" in s.b. Did you mean "label"?
          join: {dataset: s.b, on: g}            | step 1 (join): both sides have a column "n"
          rename: {g: ID}                        | step 1 (rename): it would give two columns named "ID"
          fill: {n: 0.5}                         | step 1 (fill): column "n" is int, which cannot hold "0.5"
          unpivot: [g, n]                        | step 1 (unpivot): one column cannot hold both "g" (text) and "n" (int)
          cast: {n: double}, union: s.b          | step 2 (union): one column cannot hold both
          add: {x: columns(*)}                   | step 1 (add): an expression gives several columns
          add: {x: sqrt(g)}                      | step 1 (add): Binder Error
          drop: n, cast: {g: int}                | s.v: step 2 (cast): column "g" has a value that int cannot hold
          """)
  void aStepThatDoesNotSuitItsRowsFailsAndSaysWhich(String steps, String message) {
    define("s.a", steps);

    assertThat(cli.run("update", "s.v").expect(1).err()).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ' 12 '                          | int          | 12
          '1.50e1'                        | int          | 15
          '1.5'                           | int          | null
          '0x10'                          | int          | null
          ''                              | int          | null
          3000000000                      | int          | null
          2.5                             | long         | null
          0.1::double                     | decimal(5,2) | 0.10
          '-0.125'                        | decimal(5,2) | null
          9007199254740993                | double       | null
          '1e400'                         | double       | null
          'NaN'                           | double       | NaN
          2                               | boolean      | null
          'yes'                           | boolean      | true
          '2024-03-01'                    | date         | 2024-03-01
          '01/02/03'                      | date         | null
          '2024-03-01 10:00'              | date         | null
          timestamp '2024-03-01 10:00'    | date         | null
          timestamp '2024-03-01'          | date         | 2024-03-01
          '2024-03-01 10:00:00+02'        | timestamp    | null
          '2024-03-01 10:00:00.1234567'   | timestamp    | null
          '2024-03-01T10:00:00+02'        | timestamptz  | 2024-03-01 08:00:00+00
          '{"a": 1}'                      | json         | {"a": 1}
          1.50                            | text         | 1.50
          """)
  void aCastKeepsTheValueExactlyOrNotAtAll(String value, String type, String expected) {
    define(
        "s.one",
        "add: {v: \"%s\"}, cast: {v: '%s or null'}, drop: one"
            .formatted(value.replace("\"", "\\\""), type));

    assertThat(preview()).isEqualTo("v; " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"filter: v > 0", "dedupe: v", "add: {w: v + 1}"})
  void aCastNeverMeetsARowThatAnEarlierFilterDropped(String next) {
    define(
        "s.a",
        "add: {v: \"if(id = 1, 'n/a', id::varchar)\"}, filter: \"md5(v) <> md5('n/a')\", cast: {v:"
            + " int}, "
            + next);

    assertThat(cli.json("update", "s.v").at("/datasets/0/rows").asInt()).isEqualTo(2);
  }

  private static void define(String from, String steps) {
    cli.apply("datasets: {s.v: {from: %s, steps: [%s]}}".formatted(from, steps));
  }

  /** The heading, and the rows in order of their text. */
  private static String preview() {
    List<String> lines = new ArrayList<>();
    Page page = new Preview(freshet).run("s.v", null, 20).rows();
    lines.add(page.columns().stream().map(Column::name).collect(Collectors.joining(",")));
    page.rows().stream().map(row -> String.join(",", row)).sorted().forEach(lines::add);
    return String.join("; ", lines);
  }
}
