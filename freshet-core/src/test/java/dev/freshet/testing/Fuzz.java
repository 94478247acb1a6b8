package dev.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.freshet.FreshetException;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** Seeded random input. {@code -Drounds} says how much, and {@code -Dseed} which. */
public final class Fuzz {
  private static final int ROUNDS = Integer.getInteger("rounds", 5000);

  private Fuzz() {}

  /** Checks one input each round. A hang or a failure shows the input. */
  public static <T> void check(Function<Random, T> inputs, Consumer<T> check) {
    Random random = new Random(Long.getLong("seed", 1));
    AtomicReference<T> input = new AtomicReference<>();
    for (int done = 0; done < ROUNDS; done += 1000) {
      assertTimeoutPreemptively(
          Duration.ofSeconds(30),
          () -> {
            for (int i = 0; i < 1000; i++) {
              input.set(inputs.apply(random));
              try {
                check.accept(input.get());
              } catch (RuntimeException | Error e) {
                throw new AssertionError(shown(input.get()) + ": " + e, e);
              }
            }
          },
          () -> "Hangs on " + shown(input.get()));
    }
  }

  private static String shown(Object input) {
    return StringUtils.abbreviate(String.valueOf(input), 300);
  }

  /** Some of the pieces in any order, now and then with one repeated thousands of times. */
  public static String text(Random random, String... pieces) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(12); i > 0; i--) {
      text.append(
          pieces[random.nextInt(pieces.length)].repeat(random.nextInt(500) == 0 ? 5000 : 1));
    }
    return text.toString();
  }

  /** What a parser returns, or empty if it refuses in words of its own. */
  public static <T> Optional<T> unlessRefused(Supplier<T> parse) {
    try {
      return Optional.of(parse.get());
    } catch (FreshetException refusal) {
      assertThat(refusal).message().isNotBlank();
      return Optional.empty();
    }
  }
}
