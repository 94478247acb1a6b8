package dev.freshet.source.file;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.DateFormat;
import dev.freshet.definition.FileOptions;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the cells of one column have shown about its type. Many threads may add to it at once, in
 * any order and more than once, and come to the same verdict.
 */
final class Evidence {
  /** What a column's cells are read as. */
  enum Family {
    /** No cell has a value. */
    BLANK,
    NUMBER,
    DATE,
    /** Values that need no conversion, or only that of letter case. */
    WORD,
    TEXT;

    boolean isValue() {
      return this == NUMBER || this == DATE;
    }
  }

  /**
   * How to read a column, on the evidence so far.
   *
   * @param side 0 for a decimal point or the day first, 1 for a decimal comma or the month first
   * @param doubt a cell that the other side reads differently, if nothing decides between them
   */
  record Verdict(Family family, ColumnType type, int side, @Nullable String doubt) {
    boolean readsLike(Verdict other) {
      return family == other.family && type.equals(other.type) && side == other.side;
    }
  }

  /**
   * What the rest of a file says.
   *
   * @param pointIsUsual whether 1.234 is a fraction unless something shows otherwise
   */
  record Customs(OptionalInt mark, OptionalInt order, boolean pointIsUsual) {}

  private static final Verdict BLANK = new Verdict(Family.BLANK, ColumnType.TEXT, 0, null);
  private static final Verdict TEXT = new Verdict(Family.TEXT, ColumnType.TEXT, 0, null);
  private static final Pattern TIME = Pattern.compile("(?:[01]\\d|2[0-3])(?::[0-5]\\d){2}");
  private static final Set<String> ERRORS =
      Set.of(
          "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!");

  private final Rivals<NumberSpelling> numbers =
      new Rivals<>(new NumberSpelling(false), new NumberSpelling(true));
  private final Rivals<DateSpelling> dates;
  private final @Nullable ColumnType wanted;
  private @Nullable ColumnType declared;
  private boolean numberCells;
  private volatile boolean filled;
  private volatile boolean notTruth;
  private volatile boolean notTime;
  private volatile @Nullable String error;
  private volatile @Nullable String stray;
  private volatile @Nullable String opener;
  private volatile @Nullable String firstValue;

  /** With a {@code wanted} type, cells of other kinds do not count against it. */
  Evidence(FileOptions options, @Nullable ColumnType wanted) {
    DateFormat format = options.dateFormat();
    this.dates = new Rivals<>(new DateSpelling(false, format), new DateSpelling(true, format));
    this.wanted = wanted;
    if (options.decimal() != null) {
      numbers.ruleOut(options.decimal().equals(",") ? 0 : 1);
    }
    if (format != null) {
      dates.ruleOut(format.monthFirst() ? 0 : 1);
    }
  }

  /** Whether a cell, taken alone, is a number, a date or neither. */
  static Family familyOf(String cell) {
    Evidence evidence = new Evidence(FileOptions.NONE, null);
    evidence.add(cell);
    return evidence.verdict(new Customs(OptionalInt.empty(), OptionalInt.empty(), true)).family();
  }

  /** Without the spaces around it, unbreakable ones included. */
  static String trim(String cell) {
    int from = 0;
    int to = cell.length();
    while (from < to && isSpace(cell.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(cell.charAt(to - 1))) {
      to--;
    }
    return cell.substring(from, to);
  }

  private static boolean isSpace(char c) {
    return c <= ' ' ? Character.isWhitespace(c) : c >= 0xa0 && Character.isSpaceChar(c);
  }

  void add(String cell) {
    read(cell, TEXT);
  }

  /** For a column that its file says is text or JSON, whatever it looks like. */
  void declare(ColumnType type) {
    declared = type;
  }

  /** For a column that its file says holds strings, which may still be dates. */
  void addStringCell() {
    numbers.ruleOut(0);
    numbers.ruleOut(1);
    notTruth = true;
  }

  /** For a column with fractions that were numbers in the file, and were given a point here. */
  void addNumberCell() {
    numberCells = true;
    numbers.settle(0);
  }

  /**
   * Adds a cell, and returns its value under a verdict: null for a blank or an error cell, and the
   * cell itself if the verdict cannot read it.
   */
  @Nullable String read(String cell, Verdict verdict) {
    String text = trim(cell);
    if (text.isEmpty()) {
      return null;
    }
    if (text.charAt(0) == '#' && ERRORS.contains(text)) {
      error = text;
      return null;
    }
    boolean typed = filled && (numbers.stand() || dates.stand());
    String number =
        weighs(numbers, Family.NUMBER) ? read(numbers, Family.NUMBER, text, verdict) : null;
    String date = weighs(dates, Family.DATE) ? read(dates, Family.DATE, text, verdict) : null;
    if (!numbers.stand() && !dates.stand()) {
      noteStray(text, typed);
    }
    if (!notTruth && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      notTruth = true;
    }
    if (!notTime && !TIME.matcher(text).matches()) {
      notTime = true;
    }
    if (!filled) {
      firstValue = text;
      filled = true;
    }
    String value =
        switch (verdict.family()) {
          case NUMBER -> number;
          case DATE -> date;
          case WORD -> text.toLowerCase(Locale.ROOT);
          case BLANK, TEXT -> null;
        };
    return value == null ? text : value;
  }

  /** Finds the cell that made text of numbers or dates. The first cell is judged by the second. */
  private void noteStray(String text, boolean typedSoFar) {
    String first = opener;
    if (typedSoFar) {
      stray = text;
    } else if (!filled) {
      opener = text;
    } else if (first != null) {
      opener = null;
      if (familyOf(text).isValue()) {
        stray = first;
      }
    }
  }

  private boolean weighs(Rivals<?> rivals, Family family) {
    return wanted == null ? rivals.stand() : wantedFamily(wanted) == family;
  }

  private static @Nullable String read(
      Rivals<?> rivals, Family family, String text, Verdict verdict) {
    return rivals.read(
        text, verdict.family() == family ? verdict.side() : rivals.winner().orElse(0));
  }

  private static Family wantedFamily(ColumnType type) {
    return type.isNumber() ? Family.NUMBER : type.isPointInTime() ? Family.DATE : Family.TEXT;
  }

  /** The decimal mark that this column proves. */
  OptionalInt mark() {
    return proves(numbers) && !numberCells ? numbers.winner() : OptionalInt.empty();
  }

  /** The order of day and month that this column proves. */
  OptionalInt order() {
    return proves(dates) ? dates.winner() : OptionalInt.empty();
  }

  private boolean proves(Rivals<?> rivals) {
    return declared == null && rivals.readAny() && (rivals.stand() || wanted != null);
  }

  Verdict verdict(Customs customs) {
    if (wanted != null) {
      Verdict found =
          switch (wantedFamily(wanted)) {
            case NUMBER -> asNumber(customs);
            case DATE -> asDate(customs);
            default -> TEXT;
          };
      return new Verdict(wantedFamily(wanted), wanted, found.side(), found.doubt());
    }
    if (declared != null) {
      return new Verdict(Family.TEXT, declared, 0, null);
    }
    if (!filled) {
      return error != null ? TEXT : BLANK;
    }
    Verdict found = TEXT;
    if (dates.stand()) {
      found = asDate(customs);
    } else if (numbers.stand()) {
      found = asNumber(customs);
    } else if (!notTruth || !notTime) {
      found = new Verdict(Family.WORD, notTruth ? ColumnType.TIME : ColumnType.BOOLEAN, 0, null);
    }
    return found.type().equals(ColumnType.TEXT) ? TEXT : found;
  }

  private Verdict asNumber(Customs customs) {
    OptionalInt usual =
        customs.pointIsUsual() && numbers.dispute().filter(t -> t.contains(",")).isEmpty()
            ? OptionalInt.of(0)
            : OptionalInt.empty();
    return decide(Family.NUMBER, numbers, customs.mark().isPresent() ? customs.mark() : usual);
  }

  private Verdict asDate(Customs customs) {
    return decide(Family.DATE, dates, customs.order());
  }

  private static Verdict decide(Family family, Rivals<?> rivals, OptionalInt custom) {
    Optional<String> dispute = rivals.dispute();
    int side = rivals.winner().orElse(dispute.isPresent() ? custom.orElse(0) : 0);
    return new Verdict(
        family, rivals.spelling(side).type(), side, custom.isEmpty() ? dispute.orElse(null) : null);
  }

  /** The cell that made text of numbers or dates, or else any cell that has a value. */
  Optional<String> findExampleCell() {
    return Optional.ofNullable(stray == null ? firstValue : stray);
  }

  /** What the user should know of a verdict, fit to follow the column's name. */
  Optional<String> remark(Verdict verdict) {
    if (verdict.family() == Family.TEXT) {
      return stray == null || declared != null || wanted != null
          ? Optional.empty()
          : Optional.of("is text because it holds " + Messages.quote(stray));
    }
    if (error != null) {
      return Optional.of("has error cells, like " + error + ", which are NULL");
    }
    return verdict.family() == Family.DATE && dates.spelling(verdict.side()).sawShortYear()
        ? Optional.of("has two-digit years, which are taken for 1969 to 2068")
        : Optional.empty();
  }
}
