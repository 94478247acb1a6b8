package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.registry.Home;
import dev.freshet.testing.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest {
  private static final String SHOP =
      """
      connections:
        shop:
          url: data/shop.db
          rules: [{tables: "order*", cursor: "modified*", lookback: 1h}]
      folders:
        finance:
        sales: {parent: finance, consistent: yes}
      datasets:
        sales.Orders: &orders
          connection: shop
          table: 2024
          key: [no, on, null]
          exclude: 0123
          types: {total: "decimal(9,2)", day: date or null}
          max_shrink: 50%
          incremental: {cursor: changed, lookback: 10, reconcile: never}
        sales.old:
          <<: *orders
          table: "~"
          where: "note <> '\\e[0m # é: '"
        crm.trade:
          connection: SHOP
          query: |
            select *
              from trade
          incremental:
            checkpoint: {YEAR: select max(year) from trade}
            insert: select * from trade where year > "$(YEAR)" -- not $(OLD)
      """;

  @TempDir Path directory;
  private Cli cli;

  @BeforeEach
  void setUp() {
    cli = new Cli(directory);
    Home.open(cli.home());
  }

  @Test
  void scalarsStayAsWrittenAndPathsStartAtTheFile() {
    cli.apply("\uFEFF" + SHOP.replace("\n", "\r\n"));
    JsonNode all = cli.json("export");
    assertThat(all.at("/connections/shop/url").asText()).isEqualTo(directory + "/data/shop.db");
    assertThat(all.at("/datasets/sales.Orders/table")).hasToString("\"2024\"");
    assertThat(all.at("/datasets/sales.old/key")).hasToString("[\"no\",\"on\",\"null\"]");
    assertThat(all.at("/datasets/sales.old/exclude")).hasToString("[\"0123\"]");
    assertThat(all.at("/datasets/crm.trade/query").asText()).isEqualTo("select *\n  from trade\n");
  }

  @Test
  void anExportAppliesWithNoChange() {
    assertThat(cli.apply(cli.ok("export").out()).out()).isEqualTo("No changes.\n");
    cli.apply(SHOP);
    String exported = cli.ok("export").out();
    assertThat(exported).doesNotContain("\033", "!!");
    assertThat(cli.apply(exported, "--prune").out()).isEqualTo("No changes.\n");
  }

  @Test
  void onlyWhatTheFileNamesChangesUnlessItPrunes() {
    cli.apply(SHOP);
    String edit =
        """
        connections: {Shop: {url: data/shop.db}}
        datasets: {SALES.new: {connection: shop, table: t}}
        """;
    String before = cli.ok("export").out();
    assertThat(cli.apply(edit, "--dry-run", "--prune").out())
        .contains("Would change connection shop: rules", "Would remove dataset sales.old");
    assertThat(cli.ok("export").out()).isEqualTo(before);
    assertThat(cli.apply(edit).out())
        .isEqualTo("Changed connection shop: rules\nAdded dataset sales.new\n");
    cli.apply(edit, "--prune");
    assertThat(cli.json("export").get("datasets").fieldNames())
        .toIterable()
        .containsExactly("sales.new");
  }

  @Test
  void aFolderGoesWithItsSubfoldersAndAConnectionOnlyWhenUnused() {
    cli.apply(SHOP);
    assertThat(cli.ok("remove", "Finance").out()).contains("folder sales", "dataset sales.Orders");
    assertThat(cli.run("remove", "shop").expect(2).err()).contains("it is used by crm.trade");
    assertThat(cli.run("remove", "crm.trad").expect(2).err())
        .contains("Did you mean \"crm.trade\"");
    cli.ok("remove", "crm.trade");
    cli.ok("remove", "shop");
    assertThat(cli.json("export")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tabel: t                          | 5 | unknown key "tabel". Did you mean "table"?
          key: id                           | 3 | exactly one of table, query, file, view
          table: t; query: select 1         | 6 | exactly one of
          table: t; TABLE: u                | 6 | "TABLE" is already on line 5
          table: [t, u]                     | 5 | table must be one value
          table: t; where: ''               | 6 | where is empty
          table: t; subquery: false         | 6 | subquery does not apply
          view: select 1                    | 4 | connection does not apply
          table: t; columns: a; exclude: b  | 7 | columns and exclude
          table: t; key: [a, a]             | 6 | key has "a" twice
          table: t; policy: 1               | 6 | policy must be one of full, incremental, once
          table: t; keep_deleted: maybe     | 6 | keep_deleted must be true or false
          table: t; types: {a: txt}         | 6 | "txt" is not a type
          table: t; types: {a: }            | 6 | a key has no value
          table: t; types: {a: null}        | 6 | a is empty
          table: t; where: # total > 0      | 6 | a key has no value
          table: t; max_shrink: 200%        | 6 | not a share
          table: t; max_shrink: [1]         | 6 | max_shrink must be one value
          table: t; incremental: day        | 6 | incremental must be a mapping
          table: t; incremental: {}         | 6 | incremental needs cursor
          table: t; incremental: {cursor: a, insert: x}        | 6 | cannot be combined
          table: t; incremental: {lookback: 1h}                | 6 | lookback needs a cursor
          table: t; incremental: {cursor: a, lookback: 1 year} | 6 | not a period
          table: t; incremental: {checkpoint: {A: x}}          | 6 | needs a delete or insert
          table: t; incremental: {insert: "x '$(last_update)'"} | 6 | Did you mean "last_update_time"
          table: 'open                      | 5 | not valid YAML
          table: &a [*a]                    | 5 | expand to too much
          """)
  void aFaultyDatasetIsRefusedWithItsLine(String settings, int line, String message) {
    String yaml =
        "connections: {shop: {url: x.db}}\ndatasets:\n  a.b:\n    connection: shop\n    "
            + settings.replace("; ", "\n    ");
    assertRefused(yaml, line, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dataset: {}                                        | Did you mean "datasets"?
          [a]                                                | expected the keys
          datasets: {orders: {view: x}}                      | Write it as folder.name
          datasets: {a.b: }                                  | a.b: its definition is empty
          datasets: {temp.b: {view: x}}                      | SQL reserves the name
          datasets: {a.b: {connection: nope, table: t}}      | there is no connection "nope"
          folders: {a.b: {}}                                 | cannot have a dot
          folders: {a: {parent: b}, b: {parent: A}}          | parents form a circle
          connections: {c: {user: u}}                        | it needs a url
          connections: {c: {url: x, max_connections: 0}}     | at least 1
          connections: {c: {url: x, max_connections: 1.5}}   | a whole number
          connections: {c: {url: x, rules: {tables: t}}}     | needs both tables and cursor
          connections: {c: "mysql://u:hunter@h/db"}          | must be a mapping
          connections: {c: {url: "u:hunter@h/db"}}           | write the url like
          connections: {c: {url: x, pasword: hunter}}        | Did you mean "password"?
          connections: {c: {url: x, password:hunter}}        | a key has no value
          connections: {c: {url: x, password: a,hunter: b}}  | unknown key
          connections: {c: {url: x, password: [hunter]}}     | password must be one value
          connections: {c: {url: x, password: *hunter}}      | not valid YAML
          connections: {c: {url: x, password: !hunter }}     | in single quotes
          connections: {c: {url: x, password: &hunter }}     | in single quotes
          connections: {c: {url: x, password: "${hunter}"}}  | ${env:NAME}
          """)
  void aFaultyFileIsRefusedWithoutItsSecrets(String yaml, String message) {
    assertRefused(yaml, 1, message);
  }

  private void assertRefused(String yaml, int line, String message) {
    assertThat(cli.tryApply(yaml, "--debug").expect(2).err())
        .doesNotContain("hunter")
        .startsWith(directory.resolve("freshet.yaml") + ":" + line + ": ")
        .contains(message);
    assertThat(cli.json("export")).isEmpty();
  }
}
