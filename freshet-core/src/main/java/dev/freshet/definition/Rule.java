package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A default cursor for a connection's tables. {@code tables} and {@code cursor} are globs. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Rule(
    String tables, String cursor, @Nullable Lookback lookback, @Nullable Reconcile reconcile) {
  /** A rule may name a table with its schema or without. */
  public boolean appliesTo(String reference) {
    String whole = reference.replace("\"", "");
    String bare = reference.replaceFirst("^(\"(?:[^\"]|\"\")*\"|[^.\"]*)\\.", "").replace("\"", "");
    return Glob.matches(tables, whole) || Glob.matches(tables, bare);
  }
}
