package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source database. Its texts may hold references to secrets, which are resolved at each use. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ConnectionDefinition(
    String url,
    @Nullable String user,
    @Nullable String password,
    @Nullable Integer maxConnections,
    @Nullable String timeZone,
    @Nullable OptIn rowSecurity,
    @Nullable OptIn blockWriters,
    @Nullable TypeDefaults typeDefaults,
    List<Rule> rules) {

  /** A connection with every other setting left out. */
  public static ConnectionDefinition of(
      String url, @Nullable String user, @Nullable String password) {
    return new ConnectionDefinition(url, user, password, null, null, null, null, null, List.of());
  }

  public ConnectionDefinition withMaxConnections(@Nullable Integer limit) {
    return new ConnectionDefinition(
        url, user, password, limit, timeZone, rowSecurity, blockWriters, typeDefaults, rules);
  }

  public ConnectionDefinition withTypeDefaults(@Nullable TypeDefaults defaults) {
    return new ConnectionDefinition(
        url, user, password, maxConnections, timeZone, rowSecurity, blockWriters, defaults, rules);
  }

  public ConnectionDefinition withLogin(
      String url, @Nullable String user, @Nullable String password) {
    return new ConnectionDefinition(
        url,
        user,
        password,
        maxConnections,
        timeZone,
        rowSecurity,
        blockWriters,
        typeDefaults,
        rules);
  }

  public int connectionLimit() {
    return maxConnections == null ? 4 : maxConnections;
  }
}
