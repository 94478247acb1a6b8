package dev.freshet.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a read, with all that another process needs to take it from the same snapshot. It is
 * good for as long as that is open. As JSON it holds the password.
 *
 * @param invitation what the dialect joins the snapshot by
 */
public record Share(
    String connection,
    String url,
    @Nullable String user,
    @Nullable String password,
    String invitation,
    String sql,
    List<Value> values,
    List<Field> fields,
    long lockTimeoutSeconds,
    long stallTimeoutSeconds) {
  @Override
  public String toString() {
    return "a share of a read of " + connection;
  }
}
