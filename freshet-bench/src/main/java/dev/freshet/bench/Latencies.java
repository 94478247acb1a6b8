package dev.freshet.bench;

import java.io.IOException;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** How long some requests took. Many threads may add to it. */
final class Latencies {
  /** One request. */
  interface Request<T> {
    T send() throws IOException;
  }

  private final Queue<Long> nanos = new ConcurrentLinkedQueue<>();

  /** A request that fails is not counted. */
  <T> T time(Request<T> request) throws IOException {
    long start = System.nanoTime();
    T answer = request.send();
    nanos.add(System.nanoTime() - start);
    return answer;
  }

  int count() {
    return nanos.size();
  }

  /** By nearest rank: 50 is the median, and 100 the slowest. */
  double millis(int percentile) {
    long[] sorted = nanos.stream().mapToLong(Long::longValue).sorted().toArray();
    return sorted[(int) Math.ceil(sorted.length * percentile / 100.0) - 1] / 1e6;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "median %.0f ms, 95%% %.0f ms, 99%% %.0f ms, slowest %.0f ms",
        millis(50),
        millis(95),
        millis(99),
        millis(100));
  }
}
