package dev.freshet.cli;

import dev.freshet.app.Maintain;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;

@Command(
    description = "Compact files, expire old versions and delete what is unused. Also automatic.",
    footer = {"  freshet maintain"})
final class MaintainCommand extends ResultCommand<Maintain.Report> {
  @Override
  Maintain.Report run(Invocation invocation) {
    Maintain.Report report =
        new Maintain(invocation.freshet())
            .run(() -> invocation.say("Waiting for an update to end"));
    report.warnings().forEach(invocation::say);
    return report;
  }

  @Override
  void print(Maintain.Report report, PrintWriter out) {
    out.printf(
        "Compacted %s, expired %s, trimmed %s, and deleted %s of %s.%n",
        Text.count(
            report.datasets().stream().mapToLong(Maintain.Tended::filesCompacted).sum(), "file"),
        Text.count(
            report.datasets().stream().mapToLong(Maintain.Tended::versionsExpired).sum(),
            "version"),
        Text.count(report.runsTrimmed(), "run"),
        Text.count(report.filesDeleted(), "file"),
        FileUtils.byteCountToDisplaySize(report.bytesFreed()));
    if (report.bytesWaiting() > 0) {
      out.printf(
          "Another %s can go once the commands that are reading now have ended.%n",
          FileUtils.byteCountToDisplaySize(report.bytesWaiting()));
    }
  }

  @Override
  List<String> failures(Maintain.Report report) {
    return report.datasets().stream()
        .flatMap(dataset -> Stream.ofNullable(dataset.error()))
        .toList();
  }

  @Override
  boolean failed(Maintain.Report report) {
    return !failures(report).isEmpty();
  }
}
