package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.Json;
import dev.freshet.source.Source;
import dev.freshet.testing.Poll;
import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SourceCacheTest extends SqliteCase {
  @Test
  void releasesSourceAfterPasswordRotation() throws IOException {
    Path passwordFile = Files.writeString(cli.home().resolveSibling("password"), "first");
    cli.apply(
        "connections: {db: {url: 'postgresql://127.0.0.1:1/x', user: u, password:"
            + " '${file:password}'}}");
    try (Freshet freshet = Freshet.open(cli.home())) {
      WeakReference<Source> first = new WeakReference<>(freshet.source("db"));
      assertThat(freshet.source("db")).isSameAs(first.get());
      Files.writeString(passwordFile, "second");
      WeakReference<Source> second = new WeakReference<>(freshet.source("db"));
      waitUntilCollected(first);

      new Remove(freshet, Redefinition.Mode.KEEP_DATA, () -> {}).connection("db");
      waitUntilCollected(second);
    }
  }

  @Test
  void doesNotCacheATestedConnection() {
    db.execute("create table t (id integer)");
    try (Freshet freshet = Freshet.open(cli.home())) {
      Source cached = freshet.source("db");
      new Connections(freshet)
          .test(
              "db",
              Json.MAPPER.createObjectNode().put("max_connections", 2),
              Define.Existing.AMEND);
      assertThat(freshet.source("db")).isSameAs(cached);
    }
  }

  private static void waitUntilCollected(WeakReference<Source> source) {
    Poll.until(
        () -> {
          System.gc();
          return source.refersTo(null);
        });
  }
}
