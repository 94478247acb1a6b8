package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
  @Test
  void storesEveryFileWhereFileSystemHasNoFileKeys(@TempDir Path directory) throws IOException {
    Path backup = directory.resolve("backup.zip");
    List<String> names = List.of("a/1.parquet", "a/2.parquet", "b/1.parquet");
    // Like those of Windows, the zip file system's files have no key.
    try (FileSystem source =
            FileSystems.newFileSystem(directory.resolve("source.zip"), Map.of("create", "true"));
        Archive.Writer writer = new Archive.Writer(backup)) {
      for (String name : names) {
        Path file = source.getPath(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, name);
        assertThat(Files.readAttributes(file, BasicFileAttributes.class).fileKey()).isNull();
        writer.add(Archive.WAREHOUSE + name, file);
      }
      writer.finish(2);
    }

    Path warehouse = directory.resolve("warehouse");
    Archive.unpack(backup, Archive.contents(backup), directory.resolve("home"), warehouse);

    assertThat(names).allSatisfy(name -> assertThat(warehouse.resolve(name)).hasContent(name));
  }
}
