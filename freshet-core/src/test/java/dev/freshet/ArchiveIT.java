package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.definition.Json;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Served;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive of {@code mvn package}: read-only, on a path with spaces, and through a link. */
class ArchiveIT {
  @TempDir static Path directory;
  private static Path installed;
  private static Path link;
  private static Path tmp;

  @BeforeAll
  static void unpack() throws IOException {
    installed = Files.createDirectory(directory.resolve("my programs"));
    tmp = Files.createDirectory(directory.resolve("tmp"));
    String archive = System.getProperty("freshet.archive");
    run("tar", "xzf", archive, "--strip-components=1", "-C", installed.toString());
    run("chmod", "-R", "a-w", installed.toString());
    link =
        Files.createSymbolicLink(directory.resolve("freshet"), Path.of("my programs/bin/freshet"));
  }

  @AfterAll
  static void allowRemoval() {
    run("chmod", "-R", "u+w", installed.toString());
  }

  @Test
  void itRunsTheDemoSyncAndServeAndWritesOnlyToTheHomeAndTheCache() throws IOException {
    List<Path> shipped = files(installed);
    freshet(List.of(), "--archive-classes").finish();
    // With this option, a JVM that cannot use the class archive does not start.
    List<String> strict = List.of("FRESHET_JAVA_OPTS=-Xshare:on -Djava.io.tmpdir=" + tmp);

    try (Spawned demo = freshet(strict, "demo", "--serve", "--port", "0", "--json")) {
      JsonNode document = Json.MAPPER.readTree(printed(demo, "}\n"));
      assertThat(document.path("steps").toString()).contains("1999");
      assertServing(document.at("/server/url").asText());
      assertThat(demo.err()).content().doesNotContainIgnoringCase("warning");
    }

    SqliteFile shop = new SqliteFile(directory.resolve("shop.db"));
    shop.execute("create table orders (id integer primary key); insert into orders values (7)");
    assertThat(freshet(strict, "sync", shop.url(), "--json").finish()).contains("\"rows\":1");

    try (Spawned server = freshet(strict, "serve", "--port", "0")) {
      assertServing(StringUtils.substringBetween(printed(server, "/welcome"), " at ", "\n"));
      assertThat(server.process().info().arguments().orElseThrow())
          .anyMatch(argument -> argument.startsWith("-XX:SharedArchiveFile=" + directory));
    }
    // The servers were killed, and so could not clear up.
    assertThat(files(tmp)).isEmpty();
    assertThat(files(installed)).isEqualTo(shipped);
  }

  @Test
  void theHomeIsTheOptionsElseTheVariablesElseTheUsersAndNeedsNoCache() {
    Path user = directory.resolve("user");
    String noCache = "FRESHET_CACHE=/dev/null/cache";
    freshet(
            List.of(noCache, "FRESHET_HOME=" + user + "/named"),
            "project",
            "create",
            "p",
            "--home",
            user + "/given")
        .finish();
    assertThat(user.toFile().list()).containsExactly("given");
    freshet(
            List.of(noCache, "HOME=" + user, "FRESHET_HOME=" + user + "/named"),
            "project",
            "create",
            "p")
        .finish();
    assertThat(user.toFile().list()).containsOnly("given", "named");
    Spawned last =
        freshet(List.of(noCache, "HOME=" + user, "FRESHET_HOME="), "project", "create", "p");
    last.finish();
    assertThat(last.err()).isEmptyFile();
    assertThat(user.toFile().list()).containsOnly("given", "named", ".freshet");
  }

  @Test
  void itHasEveryLibraryButOraclesAndANoticeForEach() throws IOException {
    String notices = Files.readString(installed.resolve("THIRD-PARTY.txt"));
    assertThat(notices).doesNotContain("com.oracle");
    try (JarFile jar = new JarFile(installed.resolve("freshet.jar").toFile())) {
      String classPath = jar.getManifest().getMainAttributes().getValue("Class-Path");
      for (String library : classPath.split(" ", -1)) {
        if (library.matches("lib/(ojdbc|orai18n).*")) {
          assertThat(installed.resolve(library)).doesNotExist();
        } else {
          assertThat(installed.resolve(library)).exists();
          assertThat(notices).contains(library.replaceFirst("^lib/(.*?)-(\\d.*)\\.jar$", ":$1:$2"));
        }
      }
    }
    assertThat(installed.resolve("docs/freshet.schema.json")).exists();
    assertThat(installed.resolve("bin/freshet.cmd")).content().contains("\r\n");
  }

  @Test
  void oraclesDriverIsAskedForAndThenTakenFromTheHome() throws IOException {
    Path drivers = directory.resolve("my home/drivers");
    // Bound but not listening, so that it refuses connections.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url = "oracle://ann:pw@localhost:" + closed.getLocalPort() + "/ledger";
      assertThat(failure(freshet(List.of(), "sync", url), 2))
          .contains("jdbc:oracle", "Put its driver's jar in", "my home/drivers");
      URL jar =
          DriverManager.drivers()
              .map(Object::getClass)
              .filter(type -> type.getName().startsWith("oracle."))
              .findFirst()
              .orElseThrow()
              .getProtectionDomain()
              .getCodeSource()
              .getLocation();
      FileUtils.copyURLToFile(jar, drivers.resolve("ojdbc17.jar").toFile());
      assertThat(failure(freshet(List.of(), "sync", url), 1)).contains("ORA-12541");
    }
  }

  @Test
  void bashCompletesACommandsOptions() {
    String script =
        """
        source "$0"; COMP_WORDS=(freshet sync --in); COMP_CWORD=2; COMP_LINE="${COMP_WORDS[*]}"
        _complete_freshet; echo "${COMPREPLY[@]}"
        """;
    assertThat(run("bash", "-c", script, installed.resolve("completion/freshet.bash").toString()))
        .isEqualTo("--into\n");
  }

  @ParameterizedTest
  @CsvSource({"'', was not found", "1.8.0_402, is version 1.8.0_402", "11.0.2, is version 11.0.2"})
  void aMissingOrOldJavaGetsOneSentence(String version, String cause) throws IOException {
    Path java =
        Files.createDirectories(directory.resolve("jdk" + version + "/bin")).resolve("java");
    if (!version.isEmpty()) {
      Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\"' >&2\n");
      java.toFile().setExecutable(true);
    }
    Spawned refused = freshet(List.of("JAVA_HOME=" + java.getParent().getParent()), "list");
    assertThat(failure(refused, 1)).contains(cause, "install Java 25 or newer");
  }

  private static Spawned freshet(List<String> environment, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "FRESHET_HOME=" + directory.resolve("my home"),
                "FRESHET_CACHE=" + directory.resolve("my cache")));
    command.addAll(environment);
    command.add(link.toString());
    command.addAll(List.of(arguments));
    return Spawned.start(directory, command);
  }

  private static String printed(Spawned server, String awaited) throws IOException {
    Poll.until(() -> Uncheck.get(() -> Files.readString(server.out())).contains(awaited));
    return Files.readString(server.out());
  }

  private static void assertServing(String url) {
    assertThat(url).startsWith("http://127.0.0.1:");
    assertThat(new Served.Client(url, List.of()).get("/healthz").text()).isEqualTo("ok\n");
  }

  /** The one line of a command that must fail. */
  private static String failure(Spawned command, int exitCode) throws IOException {
    try (command) {
      int actual = command.process().onExit().join().exitValue();
      String message = Files.readString(command.err());
      assertThat(actual).as(message).isEqualTo(exitCode);
      assertThat(message).hasLineCount(1);
      return message;
    }
  }

  private static String run(String... command) {
    return Spawned.start(directory, List.of(command)).finish();
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
