package dev.freshet.http.api;

import io.javalin.http.HandlerType;
import org.jspecify.annotations.Nullable;

/**
 * One route of the API, as its document describes it.
 *
 * @param parameters a record of its query string's parameters
 * @param body the type of its JSON body, or null if it has none. {@code byte[]} is a file
 * @param output the type of its answer, or of each item if that is a list
 */
record Route(
    HandlerType method,
    String path,
    String group,
    String summary,
    Class<? extends Record> parameters,
    @Nullable Class<?> body,
    Class<?> output,
    Shape shape) {
  enum Shape {
    ONE,
    LIST,
    /** A list that takes {@link Routes.Paging}. */
    PAGED,
    /** Rows in a format of the caller's choice. */
    ROWS,
    EVENTS
  }
}
