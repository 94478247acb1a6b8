package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.Definitions;
import dev.freshet.source.SourceTable;
import dev.freshet.source.TableAccess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MirrorTest {
  private static SourceTable table(String schema, String name) {
    String fullName = (schema == null ? "public" : schema) + "." + name;
    return new SourceTable(
        schema, name, schema == null ? name : fullName, fullName, false, TableAccess.FULL);
  }

  private static Definitions sync(Definitions defined, SourceTable... listed) {
    List<SourceTable> tables = List.of(listed);
    return defined.with(
        new Definitions(Map.of(), Map.of(), new Mirror(defined, "f", "c", tables).missing(tables)));
  }

  private static List<String> pairs(Definitions defined) {
    return defined.allDatasets().stream()
        .map(dataset -> dataset.name().name() + "=" + dataset.definition().table())
        .toList();
  }

  @Test
  void tablesThatWantOneNameGetDistinctOnes() {
    Definitions defined =
        sync(
            Definitions.NONE,
            table("a", "b"),
            table(null, "A_B"),
            table(null, "a_b"),
            table(null, "a_b_2"));
    assertThat(pairs(defined)).containsExactly("a_b=a_b", "a_b_2=a_b_2", "A_B_3=A_B", "a_b_4=a.b");
  }

  @Test
  void aNameStaysWithItsTableWhenARivalComes() {
    Definitions first = sync(Definitions.NONE, table("a", "b"));
    assertThat(pairs(sync(first, table("a", "b"), table(null, "a_b"))))
        .containsExactly("a_b=a.b", "a_b_2=a_b");
  }

  @Test
  void aPatternWithADotMayNameTheDefaultSchema() {
    List<SourceTable> all = List.of(table(null, "t"), table("x", "t"), table(null, "pay"));
    assertThat(new TableChoice(List.of("public.t"), List.of(), false).from(all, List.of()))
        .containsExactly(all.get(0));
    assertThat(new TableChoice(List.of(), List.of("public.*"), false).from(all, List.of()))
        .containsExactly(all.get(1));
    assertThat(new TableChoice(List.of("p*"), List.of(), false).from(all, List.of()))
        .containsExactly(all.get(2));
  }

  @Test
  void aBareNameChoosesTheDefaultSchemaButExcludesEverySchema() {
    List<SourceTable> all = List.of(table(null, "t"), table("x", "t"), table("x", "u"));
    assertThat(new TableChoice(List.of("t", "u"), List.of(), false).from(all, List.of()))
        .containsExactly(all.get(0), all.get(2));
    assertThat(new TableChoice(List.of(), List.of("t"), false).from(all, List.of()))
        .containsExactly(all.get(2));
  }
}
