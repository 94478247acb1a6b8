package dev.freshet.definition;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
  /** Each day set is written out, as Unix cron expands its field. Sunday is 7. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 2 */10 * 1     | 1 11 21 31 | 1       | true
          0 2 */10 * SUN   | 1 11 21 31 | 7       | true
          0 2 13 * */5     | 13         | 5 7     | true
          0 2 */15 * */2   | 1 16 31    | 2 4 6 7 | true
          0 2 31 * *       | 31         | 1 2 3 4 5 6 7 | true
          0 2 1-31/10 * 1  | 1 11 21 31 | 1       | false
          0 2 13 * FRI     | 13         | 5       | false
          """)
  void dayFieldsAreCombinedAsInUnixCron(
      String expression, String days, String weekdays, boolean requiresBoth) {
    LocalDate start = LocalDate.of(2027, 1, 1);
    LocalDate end = start.plusYears(4);
    List<LocalDateTime> expected =
        start
            .datesUntil(end)
            .filter(
                date -> {
                  boolean matchesDay = containsNumber(days, date.getDayOfMonth());
                  boolean matchesWeekday = containsNumber(weekdays, date.getDayOfWeek().getValue());
                  return requiresBoth ? matchesDay && matchesWeekday : matchesDay || matchesWeekday;
                })
            .map(date -> date.atTime(2, 0))
            .toList();

    Cron cron = Cron.parse(expression);
    assertThat(
            Stream.iterate(start.atStartOfDay(), time -> cron.after(time).orElseThrow())
                .skip(1)
                .takeWhile(end.atStartOfDay()::isAfter))
        .isEqualTo(expected);
  }

  private static boolean containsNumber(String numbers, int number) {
    return List.of(numbers.split(" ")).contains(String.valueOf(number));
  }
}
