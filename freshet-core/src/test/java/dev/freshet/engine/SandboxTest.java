package dev.freshet.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sandbox holds by itself, for SQL that {@link UserQuery} would never let through. */
class SandboxTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "copy (select 2) to GIVEN",
        "with x as (copy (select 2) to GIVEN) select 1",
        "from read_csv(OTHER)",
        "from glob(OTHER)",
        "set enable_external_access = true"
      })
  void itReadsOnlyTheFilesThatItWasGivenAndWritesNone(String template, @TempDir Path directory)
      throws IOException {
    Path given = Files.writeString(directory.resolve("given.csv"), "a\n1\n");
    Path other = Files.copy(given, directory.resolve("other.csv"));
    String sql = template.replace("GIVEN", Sql.path(given)).replace("OTHER", Sql.path(other));
    try (Engine engine = new Engine(directory, new Locks(directory.resolve("locks")));
        Sandbox sandbox = Sandbox.forReading(engine, List.of(given))) {
      Session session = sandbox.session();
      assertThat(session.count(Sandbox.readOnly("from " + Sql.path(given)))).isOne();
      assertThatThrownBy(() -> session.count(Sandbox.readOnly(sql)))
          .isInstanceOf(EngineException.class);
      assertThatThrownBy(() -> session.execute("set memory_limit = '1GB'"))
          .hasMessageContaining("locked");
    }
    assertThat(given).hasContent("a\n1\n");
  }

  @Test
  void oneIsUsedAgainOnlyForTheSameFilesAndTables(@TempDir Path directory) throws IOException {
    List<Path> files = List.of(Files.writeString(directory.resolve("given.csv"), "a\n1\n"));
    UserQuery.Table table = new UserQuery.Table("sales", "orders");
    try (Engine engine = new Engine(directory, new Locks(directory.resolve("locks")))) {
      Sandbox.reusing(
          engine,
          files,
          Set.of(table),
          sandbox -> {
            sandbox.expose(table, Sql.path(files.get(0)));
            return sandbox.session().materialize("from sales.orders");
          });
      Function<Sandbox, Long> views =
          sandbox -> sandbox.session().count("(from duckdb_views() where not internal)");
      Function<Sandbox, Long> tables = sandbox -> sandbox.session().count("duckdb_tables()");
      assertThat(Sandbox.reusing(engine, files, Set.of(table), views)).isOne();
      assertThat(Sandbox.reusing(engine, files, Set.of(table), tables)).isZero();
      assertThat(Sandbox.reusing(engine, files, Set.of(), views)).isZero();
      assertThat(Sandbox.reusing(engine, List.of(), Set.of(table), views)).isZero();
    }
  }
}
