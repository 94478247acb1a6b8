package dev.freshet.source.jdbc;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.batch.ColumnBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A source's column, the type that stores it, and how to get at its values.
 *
 * @param own reads it as {@code type}
 * @param converted reads it as any other type, by way of text or bytes that lose nothing
 * @param overrides replace {@code converted} for some kinds of type
 */
public record ColumnMapping(
    String name,
    String sourceType,
    ColumnType type,
    Matching matching,
    Access own,
    Access converted,
    Map<ColumnType.Kind, Access> overrides) {

  /** For a column that is converted in one way, whatever the other type is. */
  public ColumnMapping(
      String name,
      String sourceType,
      ColumnType type,
      Matching matching,
      Access own,
      Access converted) {
    this(name, sourceType, type, matching, own, converted, Map.of());
  }

  /** Appends the value at a column of the current row, be it NULL or a misfit. */
  @FunctionalInterface
  public interface Reader {
    void read(ResultSet row, int column, ColumnBuffer out) throws SQLException;
  }

  /**
   * One way to get at values.
   *
   * @param select makes what to select of an expression of the column's type
   */
  public record Access(UnaryOperator<String> select, Reader reader) {
    public static Access plain(Reader reader) {
      return new Access(UnaryOperator.identity(), reader);
    }
  }

  /** For a column that is read in one way, whatever type it is read as. */
  public ColumnMapping(
      String name, String sourceType, ColumnType type, Matching matching, Access access) {
    this(name, sourceType, type, matching, access, access);
  }

  /** A column with no exact form. It fails, unless the user asks for it as another type. */
  public static ColumnMapping refused(String name, String sourceType, Access asText) {
    Reader refusal =
        (row, column, out) -> {
          throw Getters.refusal(out);
        };
    return new ColumnMapping(
        name, sourceType, ColumnType.BINARY, Matching.EXACT, Access.plain(refusal), asText);
  }

  /** Reads the driver's text for a value, as any type. */
  public static void readText(ResultSet row, int column, ColumnBuffer out) throws SQLException {
    String text = row.getString(column);
    if (text == null) {
      out.appendNull();
    } else {
      out.appendParsed(text);
    }
  }

  /** Reads a value's bytes as binary, or as the UTF-8 text of any other type. */
  public static void readBytes(ResultSet row, int column, ColumnBuffer out) throws SQLException {
    byte[] bytes = row.getBytes(column);
    if (bytes == null) {
      out.appendNull();
    } else {
      out.appendParsed(bytes, 0, bytes.length);
    }
  }

  Access as(ColumnType requested) {
    return requested.equals(type) ? own : overrides.getOrDefault(requested.kind(), converted);
  }
}
