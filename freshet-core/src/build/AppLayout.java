import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;

/**
 * Lays out what ./freshet runs and the archive starts from: the launcher, the jars, their native
 * libraries already unpacked, and the list of classes that the launcher archives. Maven runs this
 * file with the runtime class path.
 *
 * <p>Files are replaced by renaming, so a Freshet that is running keeps the ones that it has open.
 */
public final class AppLayout {
  private static final String DUCKDB_LIBRARY = "libduckdb_java.so_";
  private static final String SMALL_LIBRARIES =
      "(org/sqlite/native/(Linux|Mac|Windows)/(aarch64|x86_64)|arrow_cdata_jni/\\w+)/[^/]+";
  private static final Path LAUNCHER = Path.of("src", "main", "launcher");
  private static final String TRAINED = "trained-classes";
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Commands whose classes go into the archive. */
  private static final List<List<String>> TRAINING =
      List.of(
          List.of("apply", "training.yaml", "--json"),
          List.of("demo"),
          List.of("list"),
          List.of("search", "coffee.country_summary", "co* \"costa rica\"", "--facet", "region"));

  /** Archived whole, because training reaches only part of them. */
  private static final List<String> WHOLE_JARS =
      List.of("freshet", "duckdb", "postgresql", "mariadb");

  private interface Content {
    void writeTo(Path file) throws IOException, InterruptedException;
  }

  private final Path app;
  private final Path lib;
  private final List<Path> jars = new ArrayList<>();
  private boolean changed;

  private AppLayout(Path app) throws IOException {
    this.app = app;
    this.lib = Files.createDirectories(app.resolve("lib"));
  }

  /** Takes Freshet's jar, the directory to fill, and the time at which the build began. */
  public static void main(String[] args) throws Exception {
    AppLayout layout = new AppLayout(Path.of(args[1]));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (entry.endsWith(".jar")) {
        layout.addLibrary(Path.of(entry));
      }
    }
    // Training takes seconds, and an edit to Freshet's own classes hardly changes what it finds.
    if (layout.changed) {
      Files.deleteIfExists(layout.app.resolve(TRAINED));
    }
    Path jar = Path.of(args[0]);
    layout.addJar(jar, layout.app.resolve("freshet.jar"), file -> Files.copy(jar, file));
    layout.listClasses();
    layout.addLauncher();
    Path stamp = Files.writeString(layout.app.resolve("built"), "");
    Files.setLastModifiedTime(stamp, FileTime.from(Instant.parse(args[2])));
  }

  private void addLibrary(Path jar) throws IOException, InterruptedException {
    String name = jar.getFileName().toString();
    if (name.startsWith("duckdb_jdbc")) {
      // The driver looks beside its jar only if the jar has no library.
      String os = System.getProperty("os.name").startsWith("Mac") ? "macos" : "linux";
      boolean arm = System.getProperty("os.arch").matches("aarch64|arm64");
      unpack(jar, DUCKDB_LIBRARY + os + (arm ? "_arm64" : "_amd64"), lib);
      addJar(jar, lib.resolve(name), file -> copyWithoutLibraries(jar, file));
      return;
    }
    if (name.startsWith("sqlite-jdbc") || name.startsWith("arrow-c-data")) {
      unpack(jar, SMALL_LIBRARIES, lib.resolve("native"));
    }
    addJar(jar, lib.resolve(name), file -> Files.copy(jar, file));
  }

  private void addLauncher() throws IOException, InterruptedException {
    for (String name : List.of("bin/freshet", "lib/jvm.options")) {
      Path source = LAUNCHER.resolve(name);
      derive(source, app.resolve(name), file -> Files.copy(source, file));
    }
  }

  private void addJar(Path source, Path target, Content content)
      throws IOException, InterruptedException {
    jars.add(target);
    derive(source, target, content);
  }

  private void unpack(Path jar, String pattern, Path directory)
      throws IOException, InterruptedException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      List<? extends ZipEntry> entries =
          zip.stream().filter(entry -> entry.getName().matches(pattern)).toList();
      if (entries.isEmpty()) {
        throw new IOException(jar.getFileName() + " has no " + pattern + " for this platform");
      }
      for (ZipEntry entry : entries) {
        derive(
            jar,
            directory.resolve(entry.getName()),
            file -> Files.copy(zip.getInputStream(entry), file));
      }
    }
  }

  private static void copyWithoutLibraries(Path jar, Path copy) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.getName().startsWith(DUCKDB_LIBRARY)) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          try (InputStream in = zip.getInputStream(entry)) {
            in.transferTo(out);
          }
        }
      }
    }
  }

  /** A derived file has its source's time, which is how the next build knows to leave it. */
  private void derive(Path source, Path target, Content content)
      throws IOException, InterruptedException {
    FileTime time = FileTime.fromMillis(Files.getLastModifiedTime(source).toMillis());
    if (Files.notExists(target) || !Files.getLastModifiedTime(target).equals(time)) {
      replace(target, content);
      Files.setLastModifiedTime(target, time);
      changed = true;
    }
  }

  private static void replace(Path target, Content content)
      throws IOException, InterruptedException {
    Path draft = target.resolveSibling(target.getFileName() + ".new");
    Files.createDirectories(target.getParent());
    Files.deleteIfExists(draft);
    content.writeTo(draft);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  private void listClasses() throws IOException, InterruptedException {
    Path trained = app.resolve(TRAINED);
    if (Files.notExists(trained)) {
      Path work = Files.createTempDirectory(app, "training");
      try {
        replace(trained, file -> Files.write(file, train(work)));
      } finally {
        FileUtils.deleteQuietly(work.toFile());
      }
    }
    if (changed) {
      Set<String> classes = new LinkedHashSet<>(Files.readAllLines(trained));
      addWholeJars(classes);
      replace(lib.resolve("classes.list"), file -> Files.write(file, classes));
    }
  }

  private Set<String> train(Path work) throws IOException, InterruptedException {
    Files.writeString(
        work.resolve("training.yaml"), "connections: {training: {url: none.db, password: none}}");
    Set<String> classes = new LinkedHashSet<>();
    for (List<String> command : TRAINING) {
      // Ids hold only within one run's list, and only classes of other loaders need them.
      loadedBy(command, work).stream()
          .filter(line -> !line.contains(" source: "))
          .forEach(line -> classes.add(line.replaceFirst(" id: \\d+$", "")));
    }
    return classes;
  }

  private void addWholeJars(Set<String> classes) throws IOException {
    for (Path jar : jars) {
      if (WHOLE_JARS.stream().anyMatch(jar.getFileName().toString()::startsWith)) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.startsWith("META-INF"))
              .forEach(name -> classes.add(name.substring(0, name.lastIndexOf('.'))));
        }
      }
    }
  }

  private List<String> loadedBy(List<String> arguments, Path directory)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-XX:DumpLoadedClassList=loaded"));
    command.addAll(List.of("-jar", app.resolve("freshet.jar").toString(), "--home", "home"));
    command.addAll(arguments);
    new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    Path loaded = directory.resolve("loaded");
    return Files.exists(loaded) ? Files.readAllLines(loaded) : List.of();
  }
}
