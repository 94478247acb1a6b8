package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.SourceColumn;
import dev.freshet.store.Rows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A read that was repeated, with wider types, until every value fitted.
 *
 * @param work has the types that did
 */
record Widening(Work work, Rows rows) {
  private static final String ROUNDED = "decimal(38,9) round";

  static Widening of(Work start, Function<Work, Rows> read) {
    return of(start, read, (_, _) -> {});
  }

  /** {@code check} sees each wider selection before it is read, and may refuse it by throwing. */
  static Widening of(Work start, Function<Work, Rows> read, BiConsumer<Selection, Misfit> check) {
    Map<Integer, String> remarks = new LinkedHashMap<>();
    Work work = start;
    while (true) {
      try {
        Rows rows = read.apply(work);
        remarks.values().forEach(work::remark);
        return new Widening(work, rows);
      } catch (Misfit misfit) {
        Selection wider = widen(work.selection(), misfit);
        check.accept(wider, misfit);
        work = work.with(wider);
        for (Misfit.Finding finding : misfit.findings()) {
          int position = wider.findPosition(finding.field());
          SourceColumn column = wider.field(position).column();
          // A column without a declared type or scale has none to depart from.
          boolean declared =
              !column.sourceType().isEmpty()
                  && !column.type().equals(ColumnType.NUMERIC)
                  && !wider.isOverridden(position);
          if (declared) {
            remarks.put(
                position,
                "Column \"%s\" is stored as %s because it holds %s"
                    .formatted(column.name(), wider.field(position).type(), finding.valueKind()));
          }
        }
      }
    }
  }

  /**
   * The selection with types that hold what was found. Fails if the user chose the type, and for a
   * number that no decimal holds, since text would compare differently.
   */
  static Selection widen(Selection selection, Misfit misfit) {
    Map<Integer, ColumnType> types = new HashMap<>();
    for (Misfit.Finding finding : misfit.findings()) {
      int position = selection.findPosition(finding.field());
      types.put(position, chooseType(selection, position, finding));
    }
    return selection.withTypes(i -> types.getOrDefault(i, selection.field(i).type()));
  }

  /** Whether a decimal with more digits holds the value, and the column may take it. */
  static boolean needsLargerDecimal(Misfit.Finding finding) {
    ColumnType type = finding.field().type();
    Integer scale = finding.scale();
    return finding.field().scale() == Field.Scale.INFERRED
        && scale != null
        && (scale > type.scale() || type.precision() < ColumnType.MAX_PRECISION);
  }

  private static ColumnType chooseType(Selection selection, int position, Misfit.Finding finding) {
    ColumnType type = finding.field().type();
    if (needsLargerDecimal(finding)) {
      return ColumnType.decimal(
          ColumnType.MAX_PRECISION,
          Math.max(type.scale(), Objects.requireNonNull(finding.scale())));
    }
    String name = selection.name(position);
    if (finding.wider().equals(ColumnType.NUMERIC) && !selection.hasFixedType(position)) {
      throw new FreshetException(describeUnrepresentableNumber(name, finding));
    }
    if (selection.isOverridden(position)) {
      throw new FreshetException(finding + ". " + listChoices(name, finding));
    }
    if (finding.wider().equals(type)) {
      throw new FreshetException(finding + ". Leave the column out with \"exclude\"");
    }
    return finding.wider();
  }

  private static String describeUnrepresentableNumber(String name, Misfit.Finding finding) {
    if (finding.field().scale() != Field.Scale.INFERRED) {
      return finding + ". " + listChoices(name, finding);
    }
    // Rounding helps only a finite number that has room for nine digits after the point.
    boolean needsNull =
        finding.scale() == null
            && !String.valueOf(finding.value())
                .matches("-?\\d{1,29}(\\.\\d+(\\.\\.\\.|E-\\d+)?|E-\\d+)");
    String cause =
        finding.scale() == null
            ? "holds %s, which no decimal of 38 digits can store"
                .formatted(Objects.requireNonNullElse(finding.value(), finding.valueKind()))
            : "holds %s and also needs %d digits after the point, which together exceed the 38 digits of a decimal"
                .formatted(finding.value(), finding.field().type().scale());
    return ("column \"%1$s\" %2$s. Set types: {%1$s: \"%3$s\"} to round, types: {%1$s: %4$s} for"
            + " approximate numbers, or types: {%1$s: text} to keep every digit as text")
        .formatted(
            name,
            cause,
            ROUNDED + (needsNull ? " or null" : ""),
            finding.field().column().type().equals(ColumnType.NUMERIC) ? "double" : "double round");
  }

  /** The values of {@code types} that resolve a mismatch, as a sentence. */
  static String listChoices(String name, Misfit.Finding finding) {
    ColumnType type = finding.field().type();
    ColumnType lossless =
        finding.wider().equals(ColumnType.NUMERIC) && finding.scale() == null
            ? ColumnType.TEXT
            : finding.wider();
    boolean canRound =
        finding.wider().equals(ColumnType.NUMERIC) && finding.field().scale() == Field.Scale.FIXED;
    return listChoices(
            name,
            lossless,
            finding.field().scale() == Field.Scale.ROUNDED ? type + " round" : type.toString())
        + (canRound ? ", or types: {%s: \"%s round\"} to round".formatted(name, type) : "");
  }

  static String listChoices(String name, ColumnType lossless, String current) {
    return "Set types: {%1$s: %2$s} to keep every value, or types: {%1$s: %3$s}"
        .formatted(name, quoteForYaml(lossless.toString()), quoteForYaml(current + " or null"));
  }

  /** A comma would end the value inside braces. */
  private static String quoteForYaml(String type) {
    return type.contains(",") ? '"' + type + '"' : type;
  }
}
