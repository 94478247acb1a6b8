package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.registry.Home;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.jspecify.annotations.Nullable;

/** Local files that are on disk once closed. Iceberg's own classes never sync. */
final class SyncedFileIO implements SupportsBulkOperations {
  private static final long serialVersionUID = 1;

  private final @Nullable String directory;

  SyncedFileIO() {
    this(null);
  }

  private SyncedFileIO(@Nullable String directory) {
    this.directory = directory;
  }

  /** Looks for every file in one directory, wherever its path leads. */
  static FileIO readingIn(Path directory) {
    return new SyncedFileIO(directory.toString());
  }

  /** Writes a new file, which nothing names yet. */
  static void write(Path file, String text) {
    try (OutputStream out = new Stream(file)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw failure(file.toString(), e);
    }
  }

  static FreshetException failure(String place, Exception cause) {
    return new FreshetException(
        "cannot write to "
            + place
            + ": "
            + FreshetException.describe(ExceptionUtils.getRootCause(cause)),
        cause);
  }

  /** Gives a file its last name, under which it is whole or not there at all. */
  static Path move(Path file, Path target) throws IOException {
    Home.sync(file);
    return Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
  }

  static void createDirectories(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Path parent = parentOf(directory);
      createDirectories(parent);
      Files.createDirectories(directory);
      Home.sync(parent);
    }
  }

  private static Path parentOf(Path path) {
    return path.resolve("..").normalize();
  }

  @Override
  public InputFile newInputFile(String path) {
    return org.apache.iceberg.Files.localInput(
        directory == null ? path : directory + "/" + Table.fileName(path));
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new Output(Path.of(path));
  }

  @Override
  public void deleteFile(String path) {
    try {
      Files.deleteIfExists(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Without this, Iceberg deletes in its worker pool, which rejects tasks after SIGTERM. */
  @Override
  public void deleteFiles(Iterable<String> paths) {
    paths.forEach(this::deleteFile);
  }

  private record Output(Path path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      try {
        createDirectories(parentOf(path));
        return new Stream(path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public String location() {
      return path.toString();
    }

    @Override
    public InputFile toInputFile() {
      return org.apache.iceberg.Files.localInput(location());
    }
  }

  private static final class Stream extends PositionOutputStream {
    private final Path path;
    private final OutputStream out;
    private long position;
    private boolean closed;

    Stream(Path path) throws IOException {
      this.path = path;
      this.out = new BufferedOutputStream(Files.newOutputStream(path));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        out.close();
        Home.sync(path);
        Home.sync(parentOf(path));
      }
    }
  }
}
