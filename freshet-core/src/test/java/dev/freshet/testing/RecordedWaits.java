package dev.freshet.testing;

import dev.freshet.source.WaitPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Records the waits that a source reports. */
public final class RecordedWaits implements WaitPolicy.Listener {
  private final List<String> begun = new CopyOnWriteArrayList<>();
  private final AtomicInteger openCount = new AtomicInteger();

  @Override
  public WaitPolicy.Wait beginWait(String description) {
    openCount.incrementAndGet();
    begun.add(description);
    return openCount::decrementAndGet;
  }

  public WaitPolicy createPolicy(int lockSeconds, int stallSeconds) {
    return new WaitPolicy(Duration.ofSeconds(lockSeconds), Duration.ofSeconds(stallSeconds), this);
  }

  public void waitFor(String description) {
    Poll.until(() -> begun.contains(description));
  }

  public int getOpenCount() {
    return openCount.get();
  }
}
