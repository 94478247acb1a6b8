package dev.freshet.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bucket;
import java.time.Duration;

/** Allows so many failed attempts a minute under each key. */
public final class Throttle {
  private static final Duration WINDOW = Duration.ofMinutes(1);
  private static final int MOST_KEYS = 100_000;

  private final LoadingCache<String, Bucket> buckets;

  public Throttle(int perMinute) {
    buckets =
        Caffeine.newBuilder()
            .maximumSize(MOST_KEYS)
            .expireAfterAccess(WINDOW)
            .build(
                key ->
                    Bucket.builder()
                        .addLimit(
                            limit -> limit.capacity(perMinute).refillGreedy(perMinute, WINDOW))
                        .build());
  }

  /** Counts an attempt before it is judged, so that many at once gain nothing. */
  public boolean admits(String key) {
    return buckets.get(key).tryConsume(1);
  }

  /** Takes back the count of an attempt that was right. */
  public void forgive(String key) {
    buckets.get(key).addTokens(1);
  }
}
