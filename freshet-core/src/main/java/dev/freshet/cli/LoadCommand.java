package dev.freshet.cli;

import dev.freshet.app.Load;
import dev.freshet.definition.CellRange;
import dev.freshet.definition.DateFormat;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.TypeOverride;
import dev.freshet.registry.RunReport;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Load or reload a CSV, TSV, xlsx, Parquet or JSON Lines file as a dataset.",
    footer = {
      "  freshet load budget.xlsx --as plans.budget",
      "  freshet load march.csv --as sales.exports --append",
      "  freshet load 'logs/*.jsonl.gz' --as ops.logs",
      "  freshet load old.csv --as hr.staff --encoding windows-1252 --date-format DD/MM/YYYY"
    })
final class LoadCommand extends RunningCommand {
  @Parameters(paramLabel = "FILE", description = "A file, or in quotes a pattern with * or ?.")
  private String file = "";

  @Option(names = "--as", required = true, paramLabel = "NAME", description = "The dataset.")
  private String name = "";

  @Option(
      names = "--append",
      description = "Add the file to the others. If it came before, replace its rows.")
  private boolean append;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Keep a random sample of N rows, also in later loads; 0 for all rows.")
  private @Nullable Integer sample;

  @Option(
      names = "--force",
      description =
          "Go on even if rows or values that exist only in the copy are discarded, or more rows go"
              + " than max_shrink allows.")
  private boolean force;

  @Option(names = "--sheet", paramLabel = "SHEET", description = "A sheet's name or number.")
  private @Nullable String sheet;

  @Option(names = "--range", paramLabel = "CELLS", description = "Read only these, like B3:F.")
  private @Nullable String range;

  @Option(names = "--header-row", paramLabel = "N", description = "The header's row; 0 for none.")
  private @Nullable Integer headerRow;

  @Option(names = "--skip-footer", paramLabel = "N", description = "Leave out the last N rows.")
  private @Nullable Integer skipFooter;

  @Option(names = "--delimiter", paramLabel = "C", description = "One character, or tab.")
  private @Nullable String delimiter;

  @Option(names = "--encoding", paramLabel = "NAME", description = "If not UTF-8: windows-1252...")
  private @Nullable String encoding;

  @Option(names = "--decimal", paramLabel = "MARK", description = "The decimal mark: . or ,")
  private @Nullable String decimal;

  @Option(names = "--date-format", paramLabel = "FORMAT", description = "Like DD/MM/YYYY.")
  private @Nullable String dateFormat;

  @Option(names = "--rename", paramLabel = "OLD=NEW", description = "Rename a column. Repeatable.")
  private Map<String, String> rename = new LinkedHashMap<>();

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "A column's stored type, like amount=text. Repeatable.")
  private Map<String, String> types = new LinkedHashMap<>();

  @Override
  RunReport run(Invocation invocation) {
    FileOptions options =
        new FileOptions(
            sheet,
            range == null ? null : CellRange.parse(range),
            headerRow,
            skipFooter,
            delimiter,
            encoding,
            decimal,
            dateFormat == null ? null : DateFormat.parse(dateFormat),
            rename);
    Map<String, TypeOverride> overrides = new LinkedHashMap<>();
    types.forEach((column, type) -> overrides.put(column, TypeOverride.parse(type)));
    return new Load(invocation.freshet(), invocation.updates())
        .run(
            new Load.Order(file, name, options, overrides, false, sample, append, force),
            () -> invocation.say("Waiting for another load of " + name));
  }
}
