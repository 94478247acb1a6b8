package dev.freshet.source.file;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Names;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Field;
import dev.freshet.source.file.Evidence.Family;
import dev.freshet.source.file.Evidence.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives types to columns of text. They are guessed from a sample. In a scan, the engine converts
 * each cell that it can prove to be written the standard way, and hands the others to the column's
 * {@link Evidence}. So one pass both converts the file and tests the guess on every cell.
 */
final class TextTable implements Table {
  private final Cells cells;
  private final Opening opening;
  private final boolean pointIsUsual;
  private final List<Evidence> evidence = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<String> headings;
  private final List<String> names;
  private List<Verdict> scanned = List.of();
  private List<Shortcut> shortcuts = List.of();

  TextTable(Cells cells, List<String> all, Opening opening, boolean pointIsUsual) {
    this.cells = cells;
    this.opening = opening;
    this.pointIsUsual = pointIsUsual;
    Limits.requireColumns(all.size());
    headings = List.copyOf(all);
    names = opening.names(all);
    for (int i = 0; i < names.size(); i++) {
      positions.put(Names.key(names.get(i)), i);
      evidence.add(new Evidence(opening.options(), opening.wanted(names.get(i)).orElse(null)));
    }
  }

  Evidence evidence(int position) {
    return evidence.get(position);
  }

  void sample(List<@Nullable String> row) {
    for (int i = 0; i < Math.min(row.size(), evidence.size()); i++) {
      String cell = row.get(i);
      if (cell != null) {
        evidence.get(i).add(cell);
      }
    }
  }

  void remark(String text) {
    remarks.add(text);
  }

  private List<Verdict> verdicts() {
    Evidence.Customs customs =
        new Evidence.Customs(agreed(Evidence::mark), agreed(Evidence::order), pointIsUsual);
    return evidence.stream().map(column -> column.verdict(customs)).toList();
  }

  /** The side that some columns prove, and none contradicts. */
  private OptionalInt agreed(Function<Evidence, OptionalInt> proof) {
    int[] sides =
        evidence.stream().map(proof).flatMapToInt(OptionalInt::stream).distinct().toArray();
    return sides.length == 1 ? OptionalInt.of(sides[0]) : OptionalInt.empty();
  }

  @Override
  public List<FileColumn> columns() {
    List<Verdict> verdicts = verdicts();
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Verdict verdict = verdicts.get(i);
      if (!isSpacer(i, verdict)) {
        columns.add(
            new FileColumn(names.get(i), verdict.family() == Family.BLANK ? null : verdict.type()));
      }
    }
    return columns;
  }

  private boolean isSpacer(int position, Verdict verdict) {
    return verdict.family() == Family.BLANK && headings.get(position).isBlank();
  }

  @Override
  public String from(Scan scan) {
    scanned = verdicts();
    shortcuts =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    new Shortcut(
                        scanned.get(i), evidence.get(i).order(), opening.options().dateFormat()))
            .toList();
    List<String> watched = new ArrayList<>(List.of("true"));
    for (int i = 0; i < names.size(); i++) {
      if (scanned.get(i).family() == Family.BLANK) {
        Evidence column = evidence.get(i);
        watched.add(
            "case when %s <> '' then %s is null else true end"
                .formatted(Sql.column(i), scan.call(cell -> watch(column, cell), Sql.column(i))));
      }
    }
    String casts =
        Sql.list(
            names.size(),
            i -> "c%1$d, %2$s as v%1$d".formatted(i, shortcuts.get(i).cast(Sql.column(i))));
    return "(select %s from %s where %s)"
        .formatted(casts, cells.relation(), String.join(" and ", watched));
  }

  private static @Nullable String watch(Evidence column, String cell) {
    column.add(cell);
    return null;
  }

  @Override
  public Optional<String> value(Field field, Scan scan) {
    return position(field).map(position -> value(position, field, scan));
  }

  private Optional<Integer> position(Field field) {
    return Optional.ofNullable(positions.get(Names.key(field.column().name())));
  }

  private String value(int position, Field field, Scan scan) {
    String cell = Sql.column(position);
    Verdict verdict = scanned.get(position);
    Evidence column = evidence.get(position);
    boolean chosen = opening.wanted(names.get(position)).isPresent();
    if (field.type().equals(ColumnType.TEXT)
        || (!chosen && verdict.family() == Family.TEXT && field.type().equals(verdict.type()))) {
      return cell;
    }
    if (verdict.family() == Family.BLANK) {
      return "null::" + StoredTypes.stored(field.type());
    }
    String read = scan.call(text -> column.read(text, verdict), cell);
    if (verdict.family() == Family.TEXT || chosen) {
      return scan.parse(read, field);
    }
    String proven = shortcuts.get(position).test(cell, "v" + position);
    // A cell that the cast would spoil has changed the verdict, and so voids this scan.
    String value =
        "case when %s then v%d when %s <> '' then try_cast(%s as %s) end"
            .formatted(proven, position, cell, read, StoredTypes.stored(verdict.type()));
    return scan.convert(value, verdict.type(), field);
  }

  @Override
  public boolean heldGuess() {
    List<Verdict> now = verdicts();
    return IntStream.range(0, now.size()).allMatch(i -> now.get(i).readsLike(scanned.get(i)));
  }

  @Override
  public void requireClear(List<Field> fields) {
    List<Verdict> verdicts = verdicts();
    for (Field field : fields) {
      Verdict verdict = position(field).map(verdicts::get).orElse(null);
      if (verdict != null && verdict.doubt() != null && !field.type().equals(ColumnType.TEXT)) {
        String choice =
            verdict.family() == Family.DATE
                ? "the day or the month comes first. Set date_format (--date-format) to DD/MM/YYYY"
                    + " or MM/DD/YYYY"
                : "that marks a fraction or thousands. Set decimal (--decimal) to the file's"
                    + " decimal mark, \".\" or \",\"";
        throw new FreshetException(
            "column \"%s\" holds %s, and nothing shows whether %s"
                .formatted(field.column().name(), Messages.quote(verdict.doubt()), choice));
      }
    }
  }

  @Override
  public Optional<String> findMismatchedCell(Field field, ColumnType expected) {
    return position(field)
        .filter(i -> !verdicts().get(i).type().comparesLike(expected))
        .flatMap(i -> evidence.get(i).findExampleCell());
  }

  @Override
  public boolean mend() {
    return cells.mend();
  }

  @Override
  public List<String> remarks(List<Field> fields) {
    List<Verdict> verdicts = verdicts();
    List<String> all = new ArrayList<>(remarks);
    for (Field field : fields) {
      position(field)
          .flatMap(i -> evidence.get(i).remark(verdicts.get(i)))
          .ifPresent(text -> all.add("Column \"" + field.column().name() + "\" " + text));
    }
    return all;
  }
}
