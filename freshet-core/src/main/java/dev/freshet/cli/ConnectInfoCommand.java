package dev.freshet.cli;

import dev.freshet.app.ConnectInfo;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print what to paste into another engine to read the datasets.",
    footer = "  freshet connect-info duckdb")
final class ConnectInfoCommand extends ResultCommand<ConnectInfo> {
  @Parameters(paramLabel = "ENGINE", description = "duckdb, spark, trino or pyiceberg.")
  private ConnectInfo.Reader engine = ConnectInfo.Reader.DUCKDB;

  @Override
  ConnectInfo run(Invocation invocation) {
    return ConnectInfo.of(invocation.freshet(), engine);
  }

  @Override
  void print(ConnectInfo info, PrintWriter out) {
    out.print(info.text());
  }
}
