package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonCreator.Mode;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change to the rows that the steps before it give. Expressions are in DuckDB's SQL; values are
 * text, which takes the type of its column.
 */
@JsonInclude(Include.NON_EMPTY)
public sealed interface Step {
  /** The key that it is written under, like {@code filter}. */
  default String verb() {
    return StepFormat.verb(this);
  }

  /** How messages name the step at this index, counted from 0: {@code step 2 (filter)}. */
  default String label(int index) {
    return "step " + (index + 1) + " (" + verb() + ")";
  }

  /** Keeps only these columns, in this order. */
  record Select(@JsonValue List<String> columns) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Select {}
  }

  record Drop(@JsonValue List<String> columns) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Drop {}
  }

  /** From old names to new ones, all at once. */
  record Rename(@JsonValue Map<String, String> names) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Rename {}

    /** The name of {@code column} after this step. */
    public String getNewName(String column) {
      return names.entrySet().stream()
          .filter(entry -> Names.same(entry.getKey(), column))
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(column);
    }
  }

  record Cast(@JsonValue Map<String, TypeOverride> types) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Cast {}
  }

  record Filter(@JsonValue String condition) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Filter {}
  }

  /** Computes columns in turn. One whose name is taken replaces that column. */
  record Add(@JsonValue Map<String, String> expressions) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Add {}
  }

  /** For each column, the whole values to replace and what each becomes. */
  record ReplaceValues(@JsonValue Map<String, Map<String, @Nullable String>> columns)
      implements Step {}

  /** Replaces each occurrence of the text {@code find}, or of the regular expression. */
  record ReplaceText(
      String column,
      @Nullable String find,
      @Nullable String pattern,
      @JsonInclude(Include.NON_NULL) String with)
      implements Step {}

  /** For each column, the value that takes the place of NULL. */
  record FillValues(@JsonValue Map<String, String> values) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public FillValues {}
  }

  /** Replaces NULL with the nearest value before it (down) or after it (up) in its group. */
  record FillGaps(List<String> down, List<String> up, List<String> orderBy, List<String> by)
      implements Step {}

  /** Replaces a column with its parts. The last one takes all the rest. */
  record Split(
      String column, @JsonAlias({"by", "separator", "delimiter"}) String on, List<String> into)
      implements Step {}

  /** Keeps the first of the rows that agree in {@code by}, or for none in every column. */
  record Dedupe(List<String> by, List<String> orderBy) implements Step {}

  /**
   * Brings in the columns of another dataset.
   *
   * @param on each column here, with the one there that it must equal
   * @param columns those to bring; empty for all but the ones in {@code on}
   * @param prefix goes before the name of each column that is brought
   */
  record Join(
      @JsonAlias("with") DatasetName dataset,
      Map<String, String> on,
      @JsonAlias("how") @Nullable Type type,
      List<String> columns,
      @Nullable String prefix)
      implements Step {
    public enum Type {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI
    }

    public Type typeOrDefault() {
      return Objects.requireNonNullElse(type, Type.INNER);
    }
  }

  /** Appends the rows of other datasets, matching columns by name. */
  record Union(@JsonValue List<DatasetName> datasets) implements Step {
    @JsonCreator(mode = Mode.DELEGATING)
    public Union {}
  }

  record Group(List<String> by, Map<String, String> aggregates) implements Step {}

  /**
   * Makes a column of each value of {@code on}, which holds the aggregate {@code using}.
   *
   * @param by empty for all columns that are not otherwise used
   * @param values empty for those that the rows have
   */
  record Pivot(String on, String using, List<String> by, List<String> values) implements Step {}

  /** Makes a row of each value in {@code columns}, or in all columns but those to {@code keep}. */
  record Unpivot(
      List<String> columns, List<String> keep, @Nullable String name, @Nullable String value)
      implements Step {
    public String nameOrDefault() {
      return Objects.requireNonNullElse(name, "name");
    }

    public String valueOrDefault() {
      return Objects.requireNonNullElse(value, "value");
    }
  }
}
