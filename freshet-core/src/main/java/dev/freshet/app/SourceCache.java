package dev.freshet.app;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.freshet.definition.Names;
import dev.freshet.lock.Locks;
import dev.freshet.source.Source;
import dev.freshet.source.Sources;
import java.time.Duration;
import java.util.Objects;

/**
 * The open source of each connection. A source holds a plaintext password, so it is evicted when
 * its settings change and when it is idle. An evicted source still serves those who hold it.
 */
final class SourceCache implements AutoCloseable {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(10);

  private record Entry(Sources.Settings settings, Source source) {}

  private final Locks locks;
  private final Cache<String, Entry> entries =
      Caffeine.newBuilder()
          .expireAfterAccess(IDLE_TIMEOUT)
          .scheduler(Scheduler.systemScheduler())
          .executor(Runnable::run)
          .<String, Entry>removalListener(
              (_, entry, _) -> Objects.requireNonNull(entry).source().close())
          .build();

  SourceCache(Locks locks) {
    this.locks = locks;
  }

  synchronized Source getSource(Sources.Settings settings) {
    String key = Names.key(settings.name());
    Entry entry = entries.getIfPresent(key);
    if (entry == null || !entry.settings().equals(settings)) {
      entry = new Entry(settings, Sources.open(settings, locks));
      entries.put(key, entry);
    }
    return entry.source();
  }

  void evictSource(String connection) {
    entries.invalidate(Names.key(connection));
  }

  @Override
  public void close() {
    entries.invalidateAll();
  }
}
