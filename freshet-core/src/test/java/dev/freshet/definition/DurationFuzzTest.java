package dev.freshet.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Fuzz;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class DurationFuzzTest {
  private static final Map<String, Long> SECONDS =
      Map.of("s", 1L, "m", 60L, "h", 3600L, "d", 86_400L, "w", 604_800L);

  @Test
  void anyTextIsRefusedOrMeansWhatItSays() {
    Fuzz.check(
        random ->
            Fuzz.text(
                random,
                "1",
                "0",
                "999999999",
                "s",
                "m",
                "h",
                "d",
                "w",
                " ",
                "-",
                ".",
                "٣",
                "e",
                "\n",
                "never",
                "%"),
        text -> {
          Fuzz.unlessRefused(() -> Period.parse(text))
              .ifPresent(
                  period -> {
                    String bare = text.strip();
                    long count = Long.parseLong(StringUtils.chop(bare).strip());
                    assertThat(period.duration().toSeconds())
                        .isEqualTo(count * SECONDS.get(StringUtils.right(bare, 1)));
                    assertThat(Instant.now().minus(period.duration()).toEpochMilli())
                        .isLessThanOrEqualTo(System.currentTimeMillis());
                    assertThat(Period.parse(period.toString())).isEqualTo(period);
                  });
          for (Function<String, ?> parser :
              List.<Function<String, ?>>of(Lookback::parse, Reconcile::parse, Percent::parse)) {
            Fuzz.unlessRefused(() -> parser.apply(text))
                .ifPresent(value -> assertThat(parser.apply(value.toString())).isEqualTo(value));
          }
        });
  }
}
