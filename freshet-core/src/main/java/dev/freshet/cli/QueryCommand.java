package dev.freshet.cli;

import dev.freshet.UsageException;
import dev.freshet.app.Query;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Run read-only SQL, in DuckDB's dialect, over the datasets.",
    footer = {
      "  freshet query \"select country, sum(total) from sales.orders group by all\"",
      "  freshet query \"describe sales.orders\"",
      "  freshet query \"from sales.orders\" --output orders.xlsx",
      "  freshet query - --format csv < report.sql > report.csv"
    })
final class QueryCommand implements Subcommand {
  @Parameters(paramLabel = "SQL", description = "One query, or - to read it from standard input.")
  private String sql = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, or json for an array of objects.")
  private ResultFormat format = ResultFormat.TABLE;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Write a .csv, .parquet or .xlsx file instead of printing.")
  private @Nullable Path output;

  @Override
  public int execute(Invocation invocation) {
    if (output != null) {
      write(output, invocation);
      return DONE;
    }
    ResultFormat chosen = invocation.json() ? ResultFormat.JSON : format;
    new Query(invocation.freshet(), invocation::say)
        .run(text(invocation), result -> chosen.print(result, invocation.out()));
    return DONE;
  }

  private void write(Path file, Invocation invocation) {
    if (format == ResultFormat.JSON) {
      throw new UsageException("--output does not write JSON. Use: --format json > FILE");
    }
    Query.Written written =
        new Query(invocation.freshet(), invocation::say).write(text(invocation), file);
    if (invocation.json()) {
      invocation.printJson(written);
    } else {
      invocation.say("Wrote " + Text.count(written.rows(), "row") + " to " + file);
    }
  }

  private String text(Invocation invocation) {
    return sql.equals("-") ? invocation.input() : sql;
  }
}
