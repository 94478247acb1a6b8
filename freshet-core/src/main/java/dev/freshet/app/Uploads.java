package dev.freshet.app;

import dev.freshet.BusyException;
import dev.freshet.FreshetException;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Clearance;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.engine.Page;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Home;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;

/**
 * Files that come through a server. One is its sender's alone until they load it, and then as
 * private as the folder that they load it into.
 */
public final class Uploads {
  /**
   * A file that waits to be loaded.
   *
   * @param dataset what it is loaded as unless told, in a folder that only its sender has
   */
  public record Upload(String id, String file, long bytes, DatasetName dataset) {}

  private static final int MOST_WAITING = 50;
  private static final int LONGEST_NAME_BYTES = 200;

  private final Freshet freshet;
  private final Path waiting;

  public Uploads(Freshet freshet) {
    this.freshet = freshet;
    this.waiting = UploadedFiles.waiting(freshet.home(), freshet.caller());
  }

  /** To be asked before a file is taken in. */
  public void requireAllowed() {
    freshet.guard().requireRole(Right.MANAGE);
  }

  /** The name's extension says what kind of file it is. */
  public Upload receive(String name, InputStream content) {
    requireAllowed();
    String file = fileName(name);
    String id = UUID.randomUUID().toString();
    Path directory = waiting.resolve(id);
    try {
      makeRoom();
      Files.createDirectories(directory);
      Files.copy(content, directory.resolve(file));
      return get(id);
    } catch (IOException e) {
      FileUtils.deleteQuietly(directory.toFile());
      throw new FreshetException("Cannot receive " + file + ": " + FreshetException.describe(e), e);
    } catch (RuntimeException e) {
      FileUtils.deleteQuietly(directory.toFile());
      throw e;
    }
  }

  public Upload get(String id) {
    Path file = path(id);
    String name = String.valueOf(file.getFileName());
    return new Upload(
        id,
        name,
        file.toFile().length(),
        new DatasetName(ownFolder(), identifier(name.replaceFirst("(?<=.)\\..*", ""))));
  }

  /** The first rows that {@link #load} would store for the same order. */
  public Page preview(Load.Order order, int limit) {
    String id = order.file();
    Path file = path(id);
    Load.requireValid(order.options());
    Guard guard = freshet.guard();
    Optional<Dataset> existing =
        guard
            .visible()
            .findDataset(order.name())
            .filter(dataset -> dataset.definition().file() != null);
    existing.ifPresent(dataset -> guard.require(Right.MANAGE, dataset.name().folder()));
    try {
      return new UploadPreview(freshet, get(id).dataset(), file, order).readRows(existing, limit);
    } catch (FreshetException e) {
      String message = FreshetException.describe(e).replace(waiting.resolve(id) + "/", "");
      throw new UsageException("Cannot read the file: " + message, e);
    }
  }

  /** The order's file is an upload's id. After a failure it can be loaded again. */
  public RunReport load(Load.Order order, Updates updates) {
    RunReport report = new Load(freshet, updates).loadUpload(order, path(order.file()));
    if (report.succeededFor(DatasetName.parse(order.name()))) {
      discard(order.file());
    }
    return report;
  }

  public Upload discard(String id) {
    Upload upload = get(id);
    FileUtils.deleteQuietly(waiting.resolve(id).toFile());
    return upload;
  }

  private void makeRoom() throws IOException {
    UploadedFiles.sweep(freshet.home());
    if (Home.list(waiting).size() >= MOST_WAITING) {
      throw new BusyException(
          "You have "
              + MOST_WAITING
              + " uploads that were not loaded. Load or discard some, or wait a day");
    }
  }

  private Path path(String id) {
    try {
      List<Path> files = id.matches("[\\da-f-]{36}") ? Home.list(waiting.resolve(id)) : List.of();
      return files.stream()
          .findFirst()
          .orElseThrow(
              () -> new NotFoundException("You have no such upload. Upload the file again"));
    } catch (IOException e) {
      throw new FreshetException("Cannot open the upload: " + FreshetException.describe(e), e);
    }
  }

  /** Named after the user, and unlike any folder that is someone else's. */
  private String ownFolder() {
    String user = freshet.caller().name();
    Set<String> folders = freshet.definitions().folderNames();
    List<Grant> grants = freshet.registry().accounts().grants();
    Clearance clearance = freshet.guard().clearance();
    Predicate<String> taken =
        folder ->
            folders.contains(folder)
                && (!clearance.may(Right.MANAGE, folder)
                    || freshet.definitions().folder(folder).parent() != null
                    || grants.stream()
                        .anyMatch(
                            grant ->
                                Names.same(grant.on(), folder) && !Names.same(grant.user(), user)));
    String folder = identifier(user.replaceFirst("@.*", "")) + "_uploads";
    return taken.test(folder) ? Mirror.numbered(folder, taken) : folder;
  }

  /** A name that SQL needs no quotes for. */
  private static String identifier(String text) {
    String name = Names.key(text).replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_");
    return Character.isDigit(name.charAt(0)) ? "_" + name : name;
  }

  private static String fileName(String given) {
    String name =
        given
            .replaceFirst("(?s).*[/\\\\]", "")
            .replaceAll("[\\p{Cc}\\p{Cs}*?]", "_")
            .replaceFirst("^[.\\s]+", "");
    if (name.isBlank() || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
      throw new UsageException(
          "An upload needs a file name like budget.xlsx, of at most "
              + LONGEST_NAME_BYTES
              + " bytes");
    }
    return name;
  }
}
