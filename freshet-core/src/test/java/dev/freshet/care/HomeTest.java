package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HomeTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status --check",
        "update --all",
        "verify --all",
        "maintain",
        "export",
        "backup BACKUP"
      })
  void failsOnMissingOrEmptyHomeAndCreatesNothing(String command) throws IOException {
    Cli cli = new Cli(directory);
    String[] arguments =
        command.replace("BACKUP", directory.resolve("backup.zip").toString()).split(" ");

    assertThat(cli.run(arguments).expect(2).err()).contains("There is no home at " + cli.home());
    assertThat(directory).isEmptyDirectory();

    // A mount point whose disk is not mounted.
    Files.createDirectory(cli.home());
    cli.run(arguments).expect(2);
    assertThat(cli.home()).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "status", "runs", "schedules", "user list"})
  void listingReportsMissingHomeAndCreatesNothing(String command) {
    Cli cli = new Cli(directory);

    assertThat(cli.ok(command.split(" ")).err()).contains("There is no home at " + cli.home());
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void queryRunsWithoutCreatingHome() {
    Cli cli = new Cli(directory);

    assertThat(cli.ok("query", "select 6 * 7").out()).contains("42");
    assertThat(cli.run("query", "from sales.orders").expect(2).err()).contains("There is no home");
    assertThat(cli.home()).doesNotExist();
  }

  @Test
  void addingUserCreatesHome() {
    Cli cli = new Cli(directory);
    cli.ok("user", "add", "admin", "--role", "admin");
    cli.ok("status", "--check");
  }

  @Test
  void refusesHomeOfAnotherUser() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can change an owner");
    Cli cli = new Cli(directory);
    cli.apply("folders: {sales: {}}");
    Files.setOwner(
        cli.home(),
        directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    Map<Path, String> before = Shop.fingerprint(cli.home());

    assertThat(cli.run("status").expect(2).err()).contains("its owner is nobody", "runs as root");
    cli.tryApply("folders: {other: {}}").expect(2);
    assertThat(Shop.fingerprint(cli.home())).isEqualTo(before);
  }
}
