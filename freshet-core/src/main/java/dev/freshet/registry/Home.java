package dev.freshet.registry;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one directory that holds everything, and the places within it. */
public final class Home {
  /**
   * The newest layout that this Freshet knows. In format 2, file names hold checksums and layers
   * are owner-only; a Freshet that knows only format 1 would maintain neither.
   */
  public static final int FORMAT = 2;

  private static final String FORMAT_FILE = "format";
  private static final String LOCK_FILE = "locks";
  private static final String DRAFT_FILE = "draft";
  private static final Set<String> MAY_COME_FIRST =
      Set.of(LOCK_FILE, DRAFT_FILE, Settings.FILE, "drivers", "lost+found");

  private final Path directory;
  private final Locks locks;
  private final Warehouse warehouse;

  private Home(Path directory) throws IOException {
    this.directory = directory;
    this.locks = new Locks(directory.resolve(LOCK_FILE));
    prepare();
    this.warehouse = new Warehouse(this);
  }

  /** The given directory, else {@code FRESHET_HOME}, else {@code ~/.freshet}. */
  public static Path locate(@Nullable Path given) {
    if (given != null) {
      if (given.toString().isEmpty()) {
        throw new UsageException("The value of --home is empty. Name a directory");
      }
      return given;
    }
    String named = System.getenv("FRESHET_HOME");
    if (named != null && !named.isEmpty()) {
      return Path.of(named);
    }
    return userDirectory().resolve(".freshet");
  }

  /** What a shell means by {@code ~}. The JVM's own {@code user.home} ignores {@code HOME}. */
  public static Path userDirectory() {
    return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
  }

  /** Opens a home, which is first created, for its owner only, if it is missing or empty. */
  public static Home open(Path directory) {
    try {
      if (Files.exists(directory) && !Files.isDirectory(directory)) {
        throw notAHome(directory, "it is a file");
      }
      Files.createDirectories(directory);
      requireOwner(directory);
      // In this order: a first open elsewhere writes the format file before any other.
      if (holdsOtherFiles(directory) && !isAt(directory)) {
        throw notAHome(directory, "it holds other files");
      }
      return new Home(directory.toRealPath());
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  /** False also where {@code directory} cannot be searched, which {@link #open} then reports. */
  public static boolean isMissing(Path directory) {
    return Files.notExists(directory.resolve(FORMAT_FILE));
  }

  /** Throws unless {@code directory} holds a home. Creates nothing. */
  public static void requireExisting(Path directory) {
    if (isMissing(directory)) {
      throw new UsageException(
          "There is no home at %s. Check --home and FRESHET_HOME, or create a home with demo, sync, load, apply or restore"
              .formatted(directory));
    }
  }

  /** Files that another user, such as root, creates in a home are not writable by its owner. */
  private static void requireOwner(Path directory) throws IOException {
    // "?" means a uid with no account, as in some containers. It is not root, so the home's mode
    // applies.
    String user = System.getProperty("user.name");
    if (OwnerOnly.POSIX && !user.equals("?")) {
      String owner = Files.getOwner(directory).getName();
      if (!owner.equals(user)) {
        throw new UsageException(
            "Cannot use %s as the home: its owner is %s, and this command runs as %s. Run it as the owner, or change the owner with chown -R"
                .formatted(directory, owner, user));
      }
    }
  }

  FreshetException failure(IOException cause) {
    return failure(directory, cause);
  }

  private static FreshetException failure(Path directory, IOException cause) {
    return new FreshetException(
        "Cannot open the home " + directory + ": " + FreshetException.describe(cause), cause);
  }

  static boolean isAt(Path directory) {
    return Files.isRegularFile(directory.resolve(FORMAT_FILE));
  }

  /** Until this is closed, no restore replaces what the home holds. */
  public Locks.Lock enter() {
    try (Locks.Lock door = lockDoor()) {
      Replacement.finish(this);
      return locks.join(Locks.Group.USERS);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  Locks.Lock lockDoor() {
    return locks.acquire("door", () -> {});
  }

  private static UsageException notAHome(Path directory, String reason) {
    return new UsageException(
        "Cannot use %s as the home: %s. Name a new or empty directory with --home"
            .formatted(directory, reason));
  }

  private static boolean holdsOtherFiles(Path directory) throws IOException {
    return list(directory).stream()
        .anyMatch(entry -> !MAY_COME_FIRST.contains(entry.getFileName().toString()));
  }

  /** What a directory holds, which is nothing if it is not there. */
  public static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** Makes a file's content, or a directory's list of names, survive a loss of power. */
  public static void sync(Path path) throws IOException {
    // Windows cannot sync a directory, nor a file that is open only for reading.
    if (OwnerOnly.POSIX || !Files.isDirectory(path)) {
      StandardOpenOption mode =
          OwnerOnly.POSIX ? StandardOpenOption.READ : StandardOpenOption.WRITE;
      try (FileChannel channel = FileChannel.open(path, mode)) {
        channel.force(true);
      }
    }
  }

  /** Puts a finished draft in a file's place: durably, and whole or not at all. */
  public static void replace(Path file, Path draft) throws IOException {
    sync(draft);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    Path directory = file.resolveSibling(".");
    // A directory for handing files over may be written to but not read.
    if (Files.isReadable(directory)) {
      sync(directory);
    }
  }

  private void prepare() throws IOException {
    Path formatFile = directory.resolve(FORMAT_FILE);
    byte[] newestFormat = (FORMAT + "\n").getBytes(StandardCharsets.UTF_8);
    if (!Files.exists(formatFile)) {
      OwnerOnly.restrict(directory);
      createOnce(formatFile, newestFormat);
    }
    String format = Files.readString(formatFile).strip();
    if (!format.matches("\\d{1,9}")) {
      throw notAHome(directory, "it holds other files");
    }
    if (Integer.parseInt(format) > FORMAT) {
      throw new FreshetException(
          "Cannot open the home %s: it has format %s, and this Freshet reads up to %d. Use a newer Freshet"
              .formatted(directory, format, FORMAT));
    }
    if (Integer.parseInt(format) < FORMAT) {
      write(formatFile, newestFormat);
    }
    for (Path inner : List.of(tmp(), drivers())) {
      Files.createDirectories(inner);
    }
  }

  /**
   * Writes a file of this directory unless it exists: durably, whole or not at all, and for the
   * owner only.
   */
  public void createOnce(Path file, byte[] content) throws IOException {
    write(file, content, false);
  }

  /** The same, in place of any such file. */
  void write(Path file, byte[] content) throws IOException {
    write(file, content, true);
  }

  private void write(Path file, byte[] content, boolean overwrite) throws IOException {
    try (Locks.Lock lock = locks.acquire("home", () -> {})) {
      if (!overwrite && Files.exists(file)) {
        return;
      }
      replace(file, Files.write(OwnerOnly.create(directory.resolve(DRAFT_FILE)), content));
    }
  }

  /** Absolute, with no symbolic links. */
  public Path directory() {
    return directory;
  }

  public Locks locks() {
    return locks;
  }

  Path registry() {
    return directory.resolve("registry.db");
  }

  /** The Iceberg catalog's database. */
  public Path catalog() {
    return directory.resolve("catalog.db");
  }

  /** The key that stored passwords are encrypted with. */
  public Path secretKey() {
    return directory.resolve("secret.key");
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  /** The files that were uploaded to the server. */
  public Path uploads() {
    return directory.resolve("uploads");
  }

  Path places() {
    return directory.resolve("places");
  }

  /** Its time is that of the last maintenance of the whole home. */
  public Path lastMaintenance() {
    return directory.resolve("maintained");
  }

  /** What a backup takes as it is, beside the two databases and the tables. */
  public List<Path> carried() {
    return List.of(secretKey(), places(), uploads(), demo(), drivers());
  }

  /** What a restore deletes, beside the tables. */
  public List<Path> replaceable() {
    Stream<Path> databases =
        Stream.of(registry(), catalog())
            .flatMap(
                file ->
                    Stream.of("", "-wal", "-shm", "-journal")
                        .map(suffix -> Path.of(file + suffix)));
    return Stream.concat(databases, Stream.of(secretKey(), places(), uploads(), demo(), search()))
        .toList();
  }

  /** The search indexes, which can all be built again from the warehouse. */
  public Path search() {
    return directory.resolve("search");
  }

  /** The sample sources that the demo makes. */
  public Path demo() {
    return directory.resolve("demo");
  }

  public Path tmp() {
    return directory.resolve("tmp");
  }

  /** Where users put the JDBC drivers that Freshet does not ship. */
  public Path drivers() {
    return directory.resolve("drivers");
  }
}
