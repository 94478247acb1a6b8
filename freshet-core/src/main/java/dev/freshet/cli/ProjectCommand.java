package dev.freshet.cli;

import dev.freshet.app.Projects;
import dev.freshet.app.Redefinition;
import dev.freshet.registry.RunReport;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Work on private copies of the catalog's datasets.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ProjectCommand.Create.class,
      ProjectCommand.Add.class,
      ProjectCommand.Configure.class,
      ProjectCommand.LoadFull.class,
      ProjectCommand.Accept.class,
      ProjectCommand.Publish.class
    },
    footer = {
      "  freshet project create study",
      "  freshet project add study sales.orders",
      "  freshet project load-full study.orders"
    })
final class ProjectCommand {

  private ProjectCommand() {}

  private static Projects projects(Invocation invocation) {
    return new Projects(invocation.freshet(), invocation.updates());
  }

  abstract static class OnCopy extends RunningCommand {
    @Parameters(paramLabel = "NAME", description = "A project's copy of a dataset.")
    String name = "";
  }

  abstract static class Reloading extends OnCopy {
    @Option(
        names = "--force",
        description =
            "Go on even if rows or values that exist only in the copy are discarded, or more rows"
                + " go than max_shrink allows.")
    boolean force;
  }

  @Command(
      name = "create",
      description = "Create an empty project.",
      footer = "  freshet project create study")
  static final class Create extends ResultCommand<Redefinition.Outcome> {
    @Parameters(paramLabel = "PROJECT", description = "A name that no folder has.")
    private String name = "";

    @Override
    Redefinition.Outcome run(Invocation invocation) {
      return projects(invocation).create(name);
    }

    @Override
    void print(Redefinition.Outcome outcome, PrintWriter out) {
      out.println("Added project " + Text.line(name));
    }
  }

  @Command(
      name = "add",
      description = "Give a project its own version of a dataset, at no cost in disk space.",
      footer = {
        "  freshet project add study sales.orders",
        "  freshet project add study archive.orders --as old_orders"
      })
  static final class Add extends RunningCommand {
    @Parameters(index = "0", paramLabel = "PROJECT", description = "The project.")
    private String project = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "A dataset of the catalog.")
    private String name = "";

    @Option(names = "--as", paramLabel = "NAME", description = "Its name within the project.")
    private @Nullable String as;

    @Override
    RunReport run(Invocation invocation) {
      return projects(invocation).add(project, name, as);
    }
  }

  @Command(
      name = "configure",
      description = "Set the key of a project's dataset, if it is unique.",
      footer = "  freshet project configure study.orders --key shop,number")
  static final class Configure extends OnCopy {
    @Option(
        names = "--key",
        required = true,
        split = ",",
        paramLabel = "COLUMN",
        description = "The columns that tell rows apart, as named after the steps.")
    private List<String> key = new ArrayList<>();

    @Override
    RunReport run(Invocation invocation) {
      return projects(invocation).configure(name, key.stream().map(String::strip).toList());
    }
  }

  @Command(
      name = "load-full",
      description = "Read all of the source's rows into a copy, and apply its steps.",
      footer = "  freshet project load-full study.orders")
  static final class LoadFull extends Reloading {
    @Override
    RunReport run(Invocation invocation) {
      return projects(invocation).loadFull(name, force);
    }
  }

  @Command(
      name = "accept",
      description = "Take the update that waits since the catalog's dataset was reloaded.",
      footer = "  freshet project accept study.orders")
  static final class Accept extends Reloading {
    @Override
    RunReport run(Invocation invocation) {
      return projects(invocation).accept(name, force);
    }
  }

  @Command(
      name = "publish",
      description = "Apply a copy's steps to the catalog.",
      footer = {
        "  freshet project publish study.orders",
        "  freshet project publish study.orders --as sales.clean_orders"
      })
  static final class Publish extends OnCopy {
    @Option(
        names = "--as",
        paramLabel = "NAME",
        description = "Make this view of the catalog's dataset, and leave that as it is.")
    private @Nullable String as;

    @Option(names = "--yes", description = "Confirm breaking dependent datasets.")
    private boolean yes;

    @Override
    RunReport run(Invocation invocation) {
      return new Projects(invocation.freshet().withConfirmation(yes), invocation.updates())
          .publish(name, as);
    }
  }
}
