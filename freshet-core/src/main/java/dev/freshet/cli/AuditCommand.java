package dev.freshet.cli;

import dev.freshet.app.Audit;
import dev.freshet.registry.Journal;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "List who changed which definition or access, newest first.",
    footer = "  freshet audit --limit 100")
final class AuditCommand extends ResultCommand<List<Journal.Entry>> {
  @Option(names = "--limit", paramLabel = "N", description = "How many changes. Default: 20.")
  private int limit = 20;

  @Override
  List<Journal.Entry> run(Invocation invocation) {
    return new Audit(invocation.freshet()).latest(limit, null);
  }

  @Override
  void print(List<Journal.Entry> entries, PrintWriter out) {
    TextTable table = new TextTable("time", "who", "action", "kind", "name", "detail");
    entries.forEach(
        entry ->
            table.row(
                entry.time(),
                entry.who(),
                entry.action(),
                entry.kind(),
                entry.name(),
                entry.detail()));
    table.print(out);
  }
}
