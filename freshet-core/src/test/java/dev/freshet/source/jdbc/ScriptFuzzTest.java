package dev.freshet.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.Relation;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.testing.Fuzz;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class ScriptFuzzTest {
  private static final Map<String, Value> YEAR = Map.of("Y", new Value(ColumnType.INT, "1999", ""));

  private static String bound(String sql, Syntax syntax) {
    return new UserSql(new Relation.Query(sql, YEAR, true), syntax).text(new Bindings());
  }

  private static Syntax anySyntax(Random random) {
    return new Syntax(
        '"',
        Stream.of(Feature.values())
            .filter(feature -> random.nextBoolean())
            .toArray(Feature[]::new));
  }

  @Test
  void anyTextIsRefusedOrHasItsVariablesBoundAndNeverPasted() {
    Fuzz.check(
        random ->
            Map.entry(
                (random.nextInt(9) == 0 ? "" : "select ")
                    + Fuzz.text(
                        random, "$(Y)", "$(", "$(Z)", "$", "$a$", "(", ")", "'", "\"", "`", "[",
                        "]", "\\", "e'", "q'", "--", "/*", "/*+", "*/", "#", "\n", " ", ";", "1",
                        ".", "a", " where ", " union ", "é", "\0"),
                anySyntax(random)),
        input -> {
          Fuzz.unlessRefused(() -> bound(input.getKey(), input.getValue()))
              .ifPresent(sql -> assertThat(sql).doesNotContain("1999"));
          Fuzz.unlessRefused(
                  () ->
                      new UserSql(new Relation.Query(input.getKey(), YEAR, false), input.getValue())
                          .withCondition("x > 0", new Bindings()))
              .ifPresent(sql -> assertThat(sql).contains("x > 0"));
        });
  }

  @Test
  void everyVariableOutsideACommentIsBound() {
    Fuzz.check(
        random ->
            "select 0"
                + Fuzz.text(
                    random,
                    ", $(Y)",
                    ", '$(Y)'",
                    ", \"$(Y)\"",
                    "+($(Y))",
                    " /* $(Y ' */",
                    " -- $(Y \"\n",
                    ", 'it''s $'",
                    ", '(Y)'"),
        sql -> {
          String text = bound(sql, new Syntax('"', Feature.DOLLAR_QUOTES));
          assertThat(text).doesNotContain("$(Y");
          assertThat(StringUtils.countMatches(text, Bindings.MARK))
              .isEqualTo(2 * StringUtils.countMatches(sql, "$(Y)"));
        });
  }
}
