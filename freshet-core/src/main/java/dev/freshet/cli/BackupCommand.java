package dev.freshet.cli;

import dev.freshet.app.Backup;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Write the whole home to one file, even while updates run.",
    footer = {"  freshet backup /backups/freshet.zip"})
final class BackupCommand extends ResultCommand<Backup.Written> {
  @Parameters(
      paramLabel = "FILE",
      description = "The file to write, or to replace. It holds the key to stored passwords.")
  private Path file;

  @Override
  Backup.Written run(Invocation invocation) {
    return new Backup(invocation.freshet())
        .to(file, () -> invocation.say("Waiting for another backup to end"));
  }

  @Override
  void print(Backup.Written written, PrintWriter out) {
    out.println(
        Text.line(
            "Wrote %s to %s (%s)."
                .formatted(
                    Text.count(written.datasets(), "dataset"),
                    written.file(),
                    FileUtils.byteCountToDisplaySize(written.bytes()))));
  }
}
