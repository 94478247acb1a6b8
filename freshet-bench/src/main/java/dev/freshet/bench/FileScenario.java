package dev.freshet.bench;

import dev.freshet.testbed.LineitemRows;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A first load of {@code lineitem} from a file, with no options. */
final class FileScenario {
  private static final int SHEET_ROWS = 1_000_000;
  private static final int ROWS_PER_FLUSH = 1_000;

  private final Setup setup;
  private final Path directory;
  private final Path csv;

  FileScenario(Setup setup) throws IOException {
    this.setup = setup;
    this.directory = setup.freshHome("files");
    this.csv = directory.resolve("lineitem.csv");
  }

  Results csv() throws IOException, SQLException {
    writeCsv(Long.MAX_VALUE);
    Path parquet = directory.resolve("bare.parquet");
    List<Measurement> bare = new ArrayList<>();
    List<Measurement> loads = new ArrayList<>();
    for (int run = 0; run < setup.runs(); run++) {
      Files.deleteIfExists(parquet);
      bare.add(BareDuckDb.convert(csv, parquet));
      loads.add(load(csv));
    }
    Results results = new Results("csv: %,d MB".formatted(Files.size(csv) / 1_000_000));
    double floor = results.timing("DuckDB, CSV to Parquet", bare).seconds();
    Measurement freshet = results.timing("Freshet", loads);
    results.atMost("Freshet's time / DuckDB's", freshet.seconds() / floor, 1.5);
    results.memory("Freshet's peak memory", freshet);
    check();
    return results;
  }

  Results xlsx() throws IOException, SQLException {
    long rows = (long) (SHEET_ROWS * Math.min(1, setup.scale()));
    Path workbook = directory.resolve("lineitem.xlsx");
    writeCsv(rows);
    writeWorkbook(workbook, rows);
    List<Measurement> loads = new ArrayList<>();
    for (int run = 0; run < setup.runs(); run++) {
      loads.add(load(workbook));
    }
    Results results =
        new Results("xlsx: %,d rows, %,d MB".formatted(rows, Files.size(workbook) / 1_000_000));
    results.memory("Freshet's peak memory", results.timing("Freshet", loads));
    check();
    return results;
  }

  private Measurement load(Path file) throws IOException {
    return new Freshet(setup.freshHome("loaded"), Lineitem.TABLE).load(file).measurement();
  }

  private void check() throws IOException, SQLException {
    Path stored = directory.resolve("stored.parquet");
    new Freshet(setup.homes().resolve("loaded"), Lineitem.TABLE).export(stored);
    BenchmarkFailure.requireEqual(
        "the digest of the stored rows",
        BareDuckDb.digest("read_csv('%s', all_varchar = true)".formatted(csv)),
        BareDuckDb.digest("'" + stored + "'"));
  }

  private void writeCsv(long most) throws IOException {
    try (Writer out = Files.newBufferedWriter(csv)) {
      out.write("id," + String.join(",", LineitemRows.names()) + "\n");
      Iterator<String> rows = LineitemRows.rows(setup.scale()).limit(most).iterator();
      for (long id = 1; rows.hasNext(); id++) {
        // Only the last value, the comment, may hold a comma.
        String row = rows.next();
        int last = row.lastIndexOf('\t') + 1;
        out.write(id + "," + row.substring(0, last).replace('\t', ','));
        out.write('"' + row.substring(last) + "\"\n");
      }
    }
  }

  /** As a spreadsheet saves it: numbers and dates as such, and text as shared strings. */
  private void writeWorkbook(Path file, long most) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file));
        Workbook workbook = new Workbook(out, "Benchmark", null)) {
      Worksheet sheet = workbook.newWorksheet(Lineitem.TABLE);
      writeRow(sheet, 0, "id\t" + String.join("\t", LineitemRows.names()));
      Iterator<String> rows = LineitemRows.rows(setup.scale()).limit(most).iterator();
      for (int id = 1; rows.hasNext(); id++) {
        writeRow(sheet, id, id + "\t" + rows.next());
        if (id % ROWS_PER_FLUSH == 0) {
          sheet.flush();
        }
      }
    }
  }

  private static void writeRow(Worksheet sheet, int row, String line) {
    String[] values = line.split("\t", -1);
    for (int i = 0; i < values.length; i++) {
      if (!Character.isDigit(values[i].charAt(0))) {
        sheet.value(row, i, values[i]);
      } else if (values[i].contains("-")) {
        sheet.value(row, i, LocalDate.parse(values[i]));
        sheet.style(row, i).format("yyyy-mm-dd").set();
      } else {
        sheet.value(row, i, new BigDecimal(values[i]));
      }
    }
  }
}
