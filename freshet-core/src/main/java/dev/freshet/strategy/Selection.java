package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Names;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.definition.TypeOverride;
import dev.freshet.source.Condition;
import dev.freshet.source.Description;
import dev.freshet.source.Field;
import dev.freshet.source.Read;
import dev.freshet.source.SourceColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows and columns of a source that a dataset takes, with their stored types and their key. A
 * position here is a position among the dataset's columns.
 */
final class Selection {
  static final Column DELETED_AT = new Column("_deleted_at", ColumnType.TIMESTAMPTZ);

  private final DatasetDefinition definition;
  private final ColumnExclusions exclusions;
  private final SourceNames names;
  private final Map<SourceColumn, TypeOverride> overrides;
  private final Read read;

  private Selection(
      DatasetDefinition definition,
      ColumnExclusions exclusions,
      Map<SourceColumn, TypeOverride> overrides,
      Read read) {
    this.definition = definition;
    this.exclusions = exclusions;
    this.names = new SourceNames(read.from());
    this.overrides = overrides;
    this.read = read;
  }

  static Selection of(
      DatasetDefinition definition,
      ColumnExclusions exclusions,
      TypeDefaults defaults,
      Description source) {
    SourceNames names = new SourceNames(source);
    Map<SourceColumn, TypeOverride> overrides = new HashMap<>();
    definition.types().forEach((name, type) -> overrides.put(names.get(name, "types"), type));
    List<Field> fields = new ArrayList<>();
    for (SourceColumn column : exclusions.getStoredColumns()) {
      TypeOverride override = overrides.computeIfAbsent(column, _ -> findDefault(defaults, column));
      fields.add(createField(column, override));
    }
    String where = definition.where();
    List<Condition> conditions = where == null ? List.of() : List.of(new Condition.Sql(where));
    Selection selection =
        new Selection(
            definition,
            exclusions,
            overrides,
            new Read(source, List.copyOf(fields), conditions, OptionalInt.empty()));
    selection.check();
    return selection;
  }

  private static @Nullable TypeOverride findDefault(TypeDefaults defaults, SourceColumn column) {
    if (column.type().equals(ColumnType.NUMERIC)) {
      return defaults.numeric();
    }
    String sourceType = column.sourceType().toUpperCase(Locale.ROOT);
    return sourceType.endsWith("[]") || sourceType.endsWith(" ARRAY") ? defaults.array() : null;
  }

  private static Field createField(SourceColumn column, @Nullable TypeOverride override) {
    ColumnType type = override == null ? column.type() : override.type();
    boolean orNull = override != null && override.orNull();
    if (type.equals(ColumnType.NUMERIC)) {
      return new Field(
          column, ColumnType.decimal(ColumnType.MAX_PRECISION, 0), orNull, Field.Scale.INFERRED);
    }
    if (override == null) {
      // SQLite does not enforce a declared scale.
      return new Field(
          column,
          type,
          false,
          type.kind() == ColumnType.Kind.DECIMAL ? Field.Scale.INFERRED : Field.Scale.FIXED);
    }
    // To choose a floating-point type for numbers of unlimited precision is to accept rounding.
    boolean rounds =
        override.rounds() || (type.isFloatingPoint() && column.type().equals(ColumnType.NUMERIC));
    return new Field(column, type, orNull, rounds ? Field.Scale.ROUNDED : Field.Scale.FIXED);
  }

  private void check() {
    if (width() == 0) {
      throw new FreshetException("no column is left to store. Check \"exclude\"");
    }
    if (definition.keepsDeleted()) {
      if (key().isEmpty()) {
        throw new FreshetException("\"keep_deleted\" needs a key, and it has none. Set \"key\"");
      }
      if (positions().stream().anyMatch(i -> Names.same(name(i), DELETED_AT.name()))) {
        throw new FreshetException(
            "\"keep_deleted\" adds the column _deleted_at, which the source has too. Exclude the"
                + " source's, or rename it in a query");
      }
    }
  }

  /** The same selection, read as the types that these columns were stored with. */
  Selection storedAs(List<Column> columns) {
    return withTypes(
        position -> hasFixedType(position) ? field(position).type() : columns.get(position).type());
  }

  Selection withTypes(IntFunction<ColumnType> typeAtPosition) {
    return new Selection(
        definition,
        exclusions,
        overrides,
        read.only(
            positions().stream().map(i -> field(i).withType(typeAtPosition.apply(i))).toList()));
  }

  /** Whether {@code types} or {@code type_defaults} applies to a column. */
  boolean isOverridden(int position) {
    return overrides.containsKey(field(position).column());
  }

  /** Whether the user chose the exact type of a column, so that no value can change it. */
  boolean hasFixedType(int position) {
    return isOverridden(position) && field(position).scale() != Field.Scale.INFERRED;
  }

  /** The dataset's {@code types}, and what the connection's {@code type_defaults} add to them. */
  Map<String, TypeOverride> getEffectiveTypes() {
    Map<String, TypeOverride> types = new TreeMap<>(definition.types());
    Set<SourceColumn> named =
        types.keySet().stream().map(name -> names.get(name, "types")).collect(Collectors.toSet());
    overrides.forEach(
        (column, type) -> {
          if (!named.contains(column)) {
            types.put(names.of(column), type);
          }
        });
    return types;
  }

  ColumnExclusions getExclusions() {
    return exclusions;
  }

  /** The position of the column that a field reads. A script's queries name the same columns. */
  int findPosition(Field field) {
    int position = positionOf(field.column());
    return position < 0 ? position(field.column().name(), "insert") : position;
  }

  Read read() {
    return read;
  }

  /** How many columns come from the source. */
  int width() {
    return read.fields().size();
  }

  List<Integer> positions() {
    return IntStream.range(0, width()).boxed().toList();
  }

  Field field(int position) {
    return read.fields().get(position);
  }

  String name(int position) {
    return names.of(field(position).column());
  }

  Column column(int position) {
    return new Column(name(position), field(position).type());
  }

  /** Whether the source and the store see the same values in a column, in the same order. */
  boolean isNative(int position) {
    Field field = field(position);
    boolean exactDecimal =
        field.scale() == Field.Scale.INFERRED
            && field.column().type().equals(ColumnType.NUMERIC)
            && field.type().isNumber();
    return (exactDecimal || field.type().equals(field.column().type())) && !field.orNull();
  }

  /** All stored columns, which end with {@link #DELETED_AT} where rows are kept. */
  List<Column> columns() {
    List<Column> columns = new ArrayList<>(positions().stream().map(this::column).toList());
    if (definition.keepsDeleted()) {
      columns.add(DELETED_AT);
    }
    return columns;
  }

  /** Whether the source has a column that the dataset leaves out. */
  boolean omits(String name) {
    return names.find(name).filter(column -> positionOf(column) < 0).isPresent();
  }

  /** The position of the column that a setting names, which must be stored. */
  int position(String name, String setting) {
    int position = positionOf(names.get(name, setting));
    if (position < 0) {
      throw new FreshetException(
          "\"%s\" needs the column \"%s\", which \"columns\" or \"exclude\" leaves out"
              .formatted(setting, name));
    }
    return position;
  }

  private int positionOf(SourceColumn column) {
    return read.fields().stream().map(Field::column).toList().indexOf(column);
  }

  /** The declared key, else the source's primary key if all of it is stored, else none. */
  Key key() {
    List<Integer> primary = read.from().primaryKey().stream().map(this::positionOf).toList();
    if (primary.contains(-1)) {
      primary = List.of();
    }
    List<Integer> positions =
        definition.key().isEmpty()
            ? primary
            : definition.key().stream().map(name -> position(name, "key")).distinct().toList();
    boolean enforced =
        !primary.isEmpty()
            && positions.containsAll(primary)
            && primary.containsAll(positions)
            && primary.stream().allMatch(this::isNative);
    return new Key(this, positions, enforced);
  }

  List<String> keyNames() {
    return key().positions().stream().map(this::name).toList();
  }
}
