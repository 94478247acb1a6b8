package dev.freshet.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A relation as one snapshot shows it. It is of use only with that snapshot. */
public interface Description {
  /** Every column, in order. */
  List<SourceColumn> columns();

  /** Columns that the source keeps unique over all rows read; none for a query or a view. */
  List<SourceColumn> primaryKey();

  /** A guess from the source's statistics, for showing progress; 0 if it has none. */
  long estimatedRows();

  /** The statement that creates an index on this column, if this is a table that lacks one. */
  Optional<String> missingIndex(SourceColumn column);

  /**
   * For each column name, an identifier that survives a rename and that no other column of the
   * database ever has. Empty where the source does not identify columns.
   */
  default Map<String, String> getColumnIds() {
    return Map.of();
  }
}
