package dev.freshet.source.jdbc.sqlserver;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.Value;
import dev.freshet.source.batch.ColumnBuffer;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.ColumnMapping.Access;
import dev.freshet.source.jdbc.Form;
import dev.freshet.source.jdbc.Getters;
import dev.freshet.source.jdbc.JavaValues;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type table: how a column is read, and how a value is cast to be compared with it. */
final class SqlServerTypes {
  private static final int MAX_BYTES = 8000;
  private static final Pattern SHORT_TEXT =
      Pattern.compile("n?(?:var)?char\\((?:[123]?\\d{1,3}|4000)\\)");
  private static final Pattern CODE_PAGE = Pattern.compile("(?:var)?char\\(\\w+\\)( collate \\w+)");

  // The driver's own decoding replaces what is not in Java's code pages, or is not valid UTF-16.
  private static final Access SHORT = unicode("4000", "8000");
  private static final Access LONG = unicode("max", "max");

  private SqlServerTypes() {}

  /** Takes a type as the server writes it, like {@code datetime2(7)}. */
  static ColumnMapping mapping(String name, String declared, @Nullable String collation) {
    String sourceType = collation == null ? declared : declared + " collate " + collation;
    Access text = SHORT_TEXT.matcher(declared).matches() ? SHORT : LONG;
    Form form =
        switch (base(declared)) {
          case "bit" -> Form.of(ColumnType.BOOLEAN, Getters::truth);
          case "tinyint", "smallint", "int" -> Form.of(ColumnType.INT, Getters::integer);
          case "bigint" -> Form.of(ColumnType.LONG, Getters::integer);
          case "real" -> Form.of(ColumnType.FLOAT, Getters::single);
          case "float" -> Form.of(ColumnType.DOUBLE, Getters::real);
          case "decimal", "numeric" -> Form.of(ColumnType.parse(declared), Getters::decimal);
          case "money" -> Form.of(ColumnType.decimal(19, 4), Getters::decimal);
          case "smallmoney" -> Form.of(ColumnType.decimal(10, 4), Getters::decimal);
          case "date" -> Form.of(ColumnType.DATE, Getters::date);
          case "time" -> Form.of(ColumnType.TIME, Getters::time);
          case "datetime", "smalldatetime", "datetime2" ->
              Form.of(ColumnType.TIMESTAMP, Getters::timestamp);
          // The driver would take it through a java.util.Calendar.
          case "datetimeoffset" ->
              Form.of(
                  ColumnType.TIMESTAMPTZ, "convert(varchar(34), %s, 121)", ColumnMapping::readText);
          case "uniqueidentifier" -> Form.of(ColumnType.UUID, ColumnMapping::readText);
          case "binary", "varbinary", "image", "timestamp" ->
              Form.of(ColumnType.BINARY, ColumnMapping::readBytes);
          case "geometry", "geography" ->
              Form.of(ColumnType.BINARY, "cast(%s as varbinary(max))", ColumnMapping::readBytes);
          case "char", "varchar", "text", "nchar", "nvarchar", "ntext", "xml" ->
              new Form(ColumnType.TEXT, text);
          case "hierarchyid" -> new Form(ColumnType.TEXT, SHORT);
          case "json" -> new Form(ColumnType.JSON, LONG);
          default -> null;
        };
    boolean ignoresCase = collation != null && collation.contains("_CI");
    return form == null
        ? ColumnMapping.refused(name, sourceType, LONG)
        : form.mapping(name, sourceType, ignoresCase ? Matching.CASE : Matching.EXACT);
  }

  private static String base(String sourceType) {
    return sourceType.replaceFirst("(?s)[( ].*", "").replaceFirst(".*\\bsys\\.", "");
  }

  private static Access unicode(String characters, String bytes) {
    String format = "cast(cast(%s as nvarchar(" + characters + ")) as varbinary(" + bytes + "))";
    return new Access(format::formatted, SqlServerTypes::readUtf16);
  }

  private static void readUtf16(ResultSet row, int column, ColumnBuffer out) throws SQLException {
    byte[] bytes = row.getBytes(column);
    if (bytes == null) {
      out.appendNull();
    } else if (bytes.length % 2 != 0) {
      // Dynamic data masking replaces the binary cast of a masked column with a single byte.
      throw new FreshetException(
          "column \"%s\" is hidden by dynamic data masking. Grant UNMASK to the connection's user, or exclude the column"
              .formatted(out.field().column().name()));
    } else if (out.type().kind() == Kind.BINARY) {
      out.appendBytes(bytes, 0, bytes.length);
    } else {
      out.appendParsed(
          ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().toString());
    }
  }

  /** Casts a value's text to the type of its column, which then need not be converted itself. */
  static String placeholder(Value value) {
    return switch (base(value.sourceType())) {
      // As a DATETIME2, .003 would be less than the tick that it stands for, and .007 more.
      case "datetime", "smalldatetime" ->
          "coalesce(try_cast(cast(? as datetime2(7)) as datetime), '17530101')";
      case "datetime2" -> "cast(? as datetime2(7))";
      case "datetimeoffset" -> "cast(? as datetimeoffset(7))";
      case "time" -> "cast(? as time(7))";
      case "hierarchyid" -> "cast(? as hierarchyid)";
      default -> byKind(value);
    };
  }

  private static String byKind(Value value) {
    String size = value.text().length() > MAX_BYTES / 4 ? "max" : Integer.toString(MAX_BYTES);
    Matcher codePage = CODE_PAGE.matcher(value.sourceType());
    return switch (value.type().kind()) {
      case BOOLEAN -> "cast(? as bit)";
      case INT, LONG ->
          JavaValues.of(value) instanceof Long ? "cast(? as bigint)" : "cast(? as decimal(38,0))";
      case FLOAT -> "cast(? as real)";
      case DOUBLE -> "cast(? as float)";
      case DECIMAL -> "cast(? as decimal(38," + value.type().scale() + "))";
      case DATE -> "cast(? as date)";
      case UUID -> "cast(? as uniqueidentifier)";
      case BINARY -> "convert(varbinary(" + size + "), ?, 2)";
      // The time of an update, in the server's local time as GETDATE() is.
      case TIMESTAMPTZ -> "cast(cast(? as datetimeoffset(7)) as datetime2(7))";
      // Against Unicode text, a VARCHAR would sort in another order and lose its index.
      default ->
          codePage.matches() ? "cast(?" + codePage.group(1) + " as varchar(" + size + "))" : "?";
    };
  }
}
