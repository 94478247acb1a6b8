package dev.freshet.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StampTest {
  @Test
  void aHugeNewFileIsNotReadForItsStampAndItsNextChangeShows(@TempDir Path directory)
      throws IOException {
    Path path = directory.resolve("huge.csv");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(1L << 30);
      Stamp stamp = Stamp.of(path);
      assertThat(stamp.digest()).isNull();
      assertThat(stamp.holdsFor(path)).isTrue();
      file.write('x');
      assertThat(stamp.holdsFor(path)).isFalse();
    }
  }
}
