package dev.freshet.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.FreshetException;
import dev.freshet.definition.Json;
import dev.freshet.engine.Session;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;

/**
 * A directory in a {@link Staging}, for other processes to write rows to. Their files count only
 * once they are {@link #adopt adopted}, and the others go with the staging.
 *
 * @param schema Iceberg's, as JSON
 */
public record Annex(String directory, String schema) {
  private static final PartitionSpec SPEC = PartitionSpec.unpartitioned();

  /**
   * Like {@link Staging#write}, to files that no other call touches. Returns a receipt for each.
   */
  public List<String> write(Session session, String query) {
    Path target = Path.of(directory, Warehouse.randomName());
    return Staging.write(session, SchemaParser.fromJson(schema), query, target).stream()
        .map(file -> ContentFileParser.toJson(file, SPEC))
        .toList();
  }

  /** The rows in the files with these receipts. */
  public Rows adopt(List<String> receipts) {
    return new Rows(
        SchemaParser.fromJson(schema),
        receipts.stream().map(Annex::file).map(Slice::whole).toList());
  }

  private static DataFile file(String receipt) {
    DataFile file =
        (DataFile)
            ContentFileParser.fromJson(
                Json.read(receipt, JsonNode.class), Map.of(SPEC.specId(), SPEC));
    try (FileChannel opened = FileChannel.open(Slice.path(file))) {
      if (opened.size() != file.fileSizeInBytes()) {
        throw new FreshetException(
            file.location()
                + " does not have the size that its writer reported. Check how the warehouse is"
                + " shared");
      }
    } catch (IOException e) {
      throw SyncedFileIO.failure(file.location(), e);
    }
    return file;
  }
}
