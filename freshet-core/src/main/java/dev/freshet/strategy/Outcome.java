package dev.freshet.strategy;

import dev.freshet.definition.Method;
import dev.freshet.store.Counts;
import dev.freshet.store.Version;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a successful update did.
 *
 * @param strategy null after a full update, as are {@code counts}
 * @param version the current one, which is new only if there was something to save
 * @param remarks what the user should know, each fit to start a sentence
 */
public record Outcome(
    Method method,
    @Nullable String strategy,
    long rowsRead,
    @Nullable Counts counts,
    Version version,
    List<String> remarks) {
  Outcome withRemarks(List<String> more) {
    return new Outcome(
        method,
        strategy,
        rowsRead,
        counts,
        version,
        Stream.concat(remarks.stream(), more.stream()).toList());
  }
}
