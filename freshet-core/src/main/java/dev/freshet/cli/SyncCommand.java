package dev.freshet.cli;

import dev.freshet.UsageException;
import dev.freshet.access.Login;
import dev.freshet.app.Sync;
import dev.freshet.app.SyncReport;
import dev.freshet.app.TableChoice;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.definition.TypeOverride;
import dev.freshet.registry.RunState;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Mirror a database: define what is missing, then update. Repeat it to refresh.",
    footer = {
      "  freshet sync shop.db",
      "  freshet sync 'postgresql://report:$${env:PASSWORD}@localhost/shop' --into sales",
      "  freshet sync mysql://report@localhost/crm --tables 'order*,users' --exclude-columns ssn"
    })
final class SyncCommand extends ResultCommand<SyncReport> {
  private static final String COMMA = "\\s*,\\s*";

  @Parameters(paramLabel = "URL", description = "A database's URL, a SQLite file, or a connection.")
  private String url;

  @Option(names = "--into", paramLabel = "FOLDER", description = "Default: the database's name.")
  private @Nullable String into;

  @Option(
      names = "--tables",
      paramLabel = "GLOB",
      split = COMMA,
      splitSynopsisLabel = ",",
      description = "Only these tables.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      split = COMMA,
      splitSynopsisLabel = ",",
      description = "Not these tables, now or later.")
  private List<String> exclude = new ArrayList<>();

  @Option(
      names = "--exclude-columns",
      paramLabel = "GLOB",
      split = COMMA,
      splitSynopsisLabel = ",",
      description = "Keep these columns out of the folder, now and later.")
  private List<String> excludeColumns = new ArrayList<>();

  @Option(names = "--views", description = "Copy views too.")
  private boolean views;

  @Option(names = "--user", paramLabel = "NAME", description = "In place of the URL's user.")
  private @Nullable String user;

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description = "'$${env:NAME}', '$${file:PATH}', or a literal, which is stored encrypted.")
  private @Nullable String password;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "The most to open there. Default: 4.")
  private @Nullable Integer maxConnections;

  @Option(
      names = "--type-default",
      paramLabel = "KIND=TYPE",
      description = "The connection's stored type for numeric or array columns, as in array=json.")
  private Map<String, String> typeDefaults = new LinkedHashMap<>();

  @Option(names = "--yes", description = "Confirm storing columns that another folder excludes.")
  private boolean yes;

  @Override
  SyncReport run(Invocation invocation) {
    Sync.Request request =
        new Sync.Request(
            new Login(url, user, password),
            maxConnections,
            into,
            new TableChoice(tables, exclude, views),
            excludeColumns,
            parseTypeDefaults());
    return new Sync(invocation.freshet().withConfirmation(yes), request).run(invocation.updates());
  }

  private TypeDefaults parseTypeDefaults() {
    Map<String, TypeOverride> types = new HashMap<>();
    typeDefaults.forEach(
        (kind, type) -> {
          if (!kind.equals("numeric") && !kind.equals("array")) {
            throw new UsageException(
                "--type-default has the kind \"" + kind + "\". Use numeric=TYPE or array=TYPE");
          }
          types.put(kind, TypeOverride.parse(type));
        });
    return new TypeDefaults(types.get("numeric"), types.get("array"));
  }

  @Override
  void print(SyncReport result, PrintWriter out) {
    ReportText.print(result.report().datasets(), out);
    result.skipped().forEach(skipped -> out.println(Text.lines("Skipped " + skipped.describe())));
  }

  @Override
  List<String> failures(SyncReport result) {
    return ReportText.failures(result.report().datasets());
  }

  @Override
  boolean failed(SyncReport result) {
    return result.report().state() != RunState.SUCCEEDED;
  }
}
