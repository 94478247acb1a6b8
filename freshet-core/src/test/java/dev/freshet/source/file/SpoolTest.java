package dev.freshet.source.file;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @Test
  void copyingRowsEndsWhenItsRunIsCancelled(@TempDir Path directory) {
    Cancellation run = new Cancellation();
    Supplier<Integer> copy =
        () -> {
          try (Spool spool = new Spool(directory, 1)) {
            spool.add(List.of("a"));
            run.stop("it was cancelled");
            spool.add(List.of("b"));
            return spool.width();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    assertThatThrownBy(() -> run.call(copy)).hasMessage("it was cancelled");
  }
}
