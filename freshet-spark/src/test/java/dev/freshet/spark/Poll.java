package dev.freshet.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.Callable;

final class Poll {
  private Poll() {}

  static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant end = Instant.now().plusSeconds(150);
    while (!condition.call()) {
      assertThat(Instant.now()).as("waiting until " + what).isBefore(end);
      Thread.sleep(50);
    }
  }
}
