package dev.freshet.engine;

import dev.freshet.FreshetException;
import java.sql.SQLException;

/** DuckDB refused or could not finish a statement. */
public final class EngineException extends FreshetException {
  private static final long serialVersionUID = 1;
  private static final String OUT_OF_MEMORY =
      "the work needs more memory than Freshet may use. Set "
          + Engine.MEMORY_VARIABLE
          + " to more, like 4GB";

  EngineException(SQLException cause) {
    super(explain(String.valueOf(cause.getMessage())), cause);
  }

  /** Whether the SQL does not fit the names or types of what it reads. */
  public boolean isMisfit() {
    return String.valueOf(getMessage()).startsWith("Binder Error");
  }

  boolean isOutOfMemory() {
    return OUT_OF_MEMORY.equals(getMessage());
  }

  /** Drops the quoted statement, which is Freshet's own, and advice that users cannot take. */
  private static String explain(String message) {
    if (message.contains("max_temp_directory_size")) {
      return "the work needs more temporary disk space than it may use. Narrow it";
    }
    if (message.contains("Out of Memory Error")) {
      return OUT_OF_MEMORY;
    }
    return message
        .replaceFirst("^Invalid Input Error: (?=step \\d)", "")
        .replaceFirst("(?s)\\s*Candidate functions:.*", "")
        .replaceFirst("(?s)\\s*\nLINE \\d+:.*", "")
        .replaceAll("\\s*\n\\s*", " ");
  }
}
