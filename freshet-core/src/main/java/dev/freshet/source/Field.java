package dev.freshet.source;

import dev.freshet.definition.ColumnType;

/**
 * A column to read, and the type to read it as.
 *
 * @param orNull whether a value that the type cannot hold becomes NULL, and not a {@link Misfit}
 */
public record Field(SourceColumn column, ColumnType type, boolean orNull, Scale scale) {
  /** The treatment of a number that has more digits after the point than the type. */
  public enum Scale {
    /** It is a type mismatch. */
    FIXED,
    /** It is rounded half away from zero; for a floating-point type, to the nearest value. */
    ROUNDED,
    /** It is reported, despite {@code orNull}, so that the read is repeated with a larger scale. */
    INFERRED
  }

  public Field(SourceColumn column, ColumnType type, boolean orNull) {
    this(column, type, orNull, Scale.FIXED);
  }

  public Field withColumn(SourceColumn other) {
    return new Field(other, type, orNull, scale);
  }

  public Field withType(ColumnType other) {
    return new Field(column, other, orNull, scale);
  }
}
