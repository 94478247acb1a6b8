package dev.freshet.source.jdbc.postgres;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Detects row-level security by turning {@code row_security} off, which makes it an error. */
final class RowSecurity {
  private static final Pattern QUOTED_NAME = Pattern.compile("(?s)\"(.+)\"");

  private RowSecurity() {}

  /** Makes the next of the {@link Statements} fail if a policy would filter its rows. */
  static void rejectPolicies(Link link) throws SQLException {
    link.execute("set local row_security = off");
  }

  /** Describes a policy that applies to a table under {@code probe}, at any depth of views. */
  static Optional<String> find(Link link, BoundSql probe) throws SQLException {
    rejectPolicies(link);
    try {
      Statements.query(link, probe);
      return Optional.empty();
    } catch (SQLException e) {
      String description = describeFailure(e).orElseThrow(() -> e);
      link.execute(Statements.RESTORE);
      return Optional.of(description);
    }
  }

  static String describeTable(String table) {
    return "row-level security applies to table " + table;
  }

  /** Empty unless {@link #rejectPolicies} caused {@code failure}. Works in any server locale. */
  static Optional<String> describeFailure(SQLException failure) {
    ServerErrorMessage server =
        failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    if (server == null || !"check_enable_rls".equals(server.getRoutine())) {
      return Optional.empty();
    }
    String message = String.valueOf(server.getMessage());
    Matcher name = QUOTED_NAME.matcher(message);
    return Optional.of(name.find() ? describeTable(name.group(1)) : message);
  }
}
