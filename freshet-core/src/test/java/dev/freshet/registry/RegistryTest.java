package dev.freshet.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Json;
import dev.freshet.definition.Method;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
  private static final DatasetName ORDERS = DatasetName.parse("sales.orders");

  @TempDir Path directory;

  private Registry open() {
    return Registry.open(Home.open(directory.resolve("a home?#%")));
  }

  private static DatasetReport report(RunState state) {
    return new DatasetReport(
        ORDERS, state, Method.INCREMENTAL, "detect", 5, 3L, 2L, 1L, 2, 1002, false, 0.21, null);
  }

  @Test
  void aHomeIsForItsOwnerOnly() throws IOException {
    Home home = Home.open(directory.resolve("new/home"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.directory())))
        .isEqualTo("rwx------");
  }

  @Test
  void aDirectoryWithOtherFilesIsRefusedAndLeftAlone() throws IOException {
    Files.writeString(directory.resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> Home.open(directory))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("holds other files");
    assertThat(directory.toFile().list()).containsExactly("notes.txt");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Files.writeString(Home.open(directory).directory().resolve("format"), (Home.FORMAT + 1) + "\n");
    assertThatThrownBy(() -> Home.open(directory)).hasMessageContaining("Use a newer Freshet");
  }

  @Test
  void firstOpensAndChangesAtOnceLoseNothing() {
    IntStream.range(0, 8)
        .mapToObj(
            i -> CompletableFuture.runAsync(() -> addFolder("f" + i), r -> new Thread(r).start()))
        .toList()
        .forEach(CompletableFuture::join);
    try (Registry registry = open()) {
      assertThat(registry.definitions().folders()).hasSize(8);
    }
  }

  private void addFolder(String name) {
    Definitions folder =
        new Definitions(Map.of(), Map.of(name, FolderDefinition.DEFAULTS), Map.of());
    try (Registry registry = open()) {
      registry.transaction(
          () -> {
            registry.define(registry.definitions().with(folder));
            return true;
          });
    }
  }

  @Test
  void theReportHasTheDocumentedJson() {
    try (Registry registry = open()) {
      long run = registry.runs().begin("update sales", "cli", Set.of(), null);
      registry.runs().record(run, report(RunState.SUCCEEDED));
      assertThat(Json.write(registry.runs().finish(run, false)))
          .isEqualToIgnoringWhitespace(
              """
              {"run": 1, "state": "succeeded", "datasets": [
                {"name": "sales.orders", "state": "succeeded", "method": "incremental",
                 "strategy": "detect", "rows_read": 5, "inserted": 3, "updated": 2, "deleted": 1,
                 "net_added": 2, "rows": 1002, "seconds": 0.21, "message": null}]}
              """);
    }
  }

  @Test
  void aFailureIsTheLastResultUntilASuccessAndSkippingHidesNeither() {
    try (Registry registry = open()) {
      RunLog runs = registry.runs();
      for (RunState state :
          new RunState[] {RunState.SUCCEEDED, RunState.FAILED, RunState.SKIPPED}) {
        runs.record(runs.begin("update", "cli", Set.of(), null), report(state));
      }
      assertThat(runs.finish(2, false).state()).isEqualTo(RunState.FAILED);
      assertThat(runs.last(ORDERS).orElseThrow().run()).isEqualTo(2);
      assertThat(runs.lastSuccess(ORDERS).orElseThrow().run()).isEqualTo(1);
      runs.record(runs.begin("update", "cli", Set.of(), null), report(RunState.SUCCEEDED));
      assertThat(runs.last(ORDERS).orElseThrow().run()).isEqualTo(4);
    }
  }

  @Test
  void aRunThatLostItsProcessHasFailed() {
    try (Registry watcher = open()) {
      try (Registry runner = open()) {
        runner.runs().begin("update", "cli", Set.of(), null);
        assertThat(watcher.runs().get(1).orElseThrow().state()).isEqualTo(RunState.QUEUED);
      }
      assertThat(watcher.runs().list(5, Long.MAX_VALUE).get(0).state()).isEqualTo(RunState.FAILED);
    }
  }
}
