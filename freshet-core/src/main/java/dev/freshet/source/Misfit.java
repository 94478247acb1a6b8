package dev.freshet.source;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read met values that their fields' types cannot hold exactly. The snapshot is still good, so
 * the read can be repeated with the wider types.
 */
public final class Misfit extends FreshetException {
  private static final long serialVersionUID = 1;

  /**
   * One field that is too narrow.
   *
   * @param valueKind what was met, without the value itself: "a zero date", "text"
   * @param wider a type that holds it, and all that the field's type does
   * @param scale the digits that it has after the point; null unless a decimal can hold it
   * @param value its text, abbreviated; null if it has none
   */
  public record Finding(
      Field field,
      String valueKind,
      ColumnType wider,
      @Nullable Integer scale,
      @Nullable String value) {
    /** Of two findings in one field, the one that needs the wider type; this one if they tie. */
    public Finding merge(Finding other) {
      return other.rank() > rank() ? other : this;
    }

    /** Mismatches only ever lead up this order, so repeated reads terminate. */
    private int rank() {
      return switch (wider.kind()) {
        case BINARY -> ColumnType.MAX_PRECISION + 5;
        case TEXT -> ColumnType.MAX_PRECISION + 4;
        case NUMERIC -> 2 + (scale == null ? ColumnType.MAX_PRECISION + 1 : scale);
        case DOUBLE -> 1;
        default -> 0;
      };
    }

    /** The mismatch without the value, which may be sensitive. */
    public String describeWithoutValue() {
      return describe("");
    }

    @Override
    public String toString() {
      return describe(value == null ? "" : " (\"" + value + "\")");
    }

    private String describe(String quotedValue) {
      return "column \"%s\" holds %s%s, which %s cannot store"
          .formatted(field.column().name(), valueKind, quotedValue, field.type());
    }
  }

  private final transient List<Finding> findings;

  public Misfit(List<Finding> findings) {
    super(findings.getFirst().describeWithoutValue());
    this.findings = List.copyOf(findings);
  }

  /** At most one for each field. */
  public List<Finding> findings() {
    return findings;
  }
}
