package dev.freshet.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.FileCase;
import org.junit.jupiter.api.Test;

/** The types of a file dataset's columns when the file is loaded again. */
class FileTypeChangeTest extends FileCase {
  @Test
  void refusesTextInALoadedNumberColumnAndShowsTheCell() {
    load(write("a.csv", "id,amount\n1,994.25\n2,1025\n"));

    String message = refusal(write("a.csv", "id,amount\n1,994.25\n2,1025\n3,n/a\n"));

    assertThat(message).contains("\"n/a\"", "types: {amount: text}", "\"decimal(18,2) or null\"");
    assertThat(columns()).isEqualTo("id long, amount decimal(18,2)");
    assertThat(rows()).containsExactly("1|994.25", "2|1025.00");
  }

  @Test
  void refusesAnAppendedFileThatWouldTurnDatesIntoText() {
    load(write("a.csv", "id,due\n1,2026-01-31\n"));

    assertThat(refusal(write("b.csv", "id,due\n2,soon\n"), "--append"))
        .contains("\"soon\" in b.csv", "types: {due: date or null}");
  }

  @Test
  void keepsTheTypeOfAColumnThatIsEmptyInTheNewFile() {
    load(write("a.csv", "id,amount\n1,7\n"));

    load(write("b.csv", "id,amount\n2,\n"));

    assertThat(columns()).isEqualTo("id long, amount long");
  }

  @Test
  void allowsAWiderNumberAndAChangeThatAnOptionAsksFor() {
    load(write("a.csv", "due,amount\n20260131,7\n"));
    load(write("b.csv", "due,amount\n20260131,7.5\n"));

    load(directory.resolve("b.csv"), "--date-format", "%Y%m%d");

    assertThat(columns()).isEqualTo("due date, amount decimal(18,1)");
  }
}
