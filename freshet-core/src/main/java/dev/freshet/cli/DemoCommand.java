package dev.freshet.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.app.demo.Demo;
import dev.freshet.app.demo.Scene;
import dev.freshet.definition.Json;
import dev.freshet.registry.Address;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.WordUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Load a sample of coffee trades, change it, and watch the views follow.",
    footer = {"  freshet demo --serve", "  freshet demo --home /tmp/try-freshet"})
final class DemoCommand implements Subcommand {
  private static final int WIDTH = 96;

  @Option(names = "--serve", description = "Then run the server, to see it in the web UI.")
  private boolean serve;

  @Option(names = "--port", paramLabel = "PORT", description = "The port for --serve.")
  private int port = Address.DEFAULT_PORT;

  private final List<Scene> scenes = new ArrayList<>();

  @Override
  public int execute(Invocation invocation) {
    Demo demo =
        new Demo(
            invocation.freshet(),
            invocation.updates(),
            () -> invocation.say("Waiting for another command to finish"));
    Demo.Outcome outcome =
        demo.run(
            scene -> {
              scenes.add(scene);
              if (!invocation.json()) {
                print(scene, invocation);
              }
            });
    if (!invocation.json()) {
      printNext(outcome, invocation);
    } else if (!serve) {
      invocation.printJson(json(outcome, invocation));
    }
    return serve
        ? ServeCommand.on(port)
            .serve(invocation, server -> json(outcome, invocation).putPOJO("server", server))
        : DONE;
  }

  private void print(Scene scene, Invocation invocation) {
    PrintWriter out = invocation.out();
    out.println(scenes.size() + ". " + WordUtils.wrap(scene.text(), WIDTH, "\n   ", false));
    for (Scene.Shown shown : scene.commands()) {
      out.println();
      out.println("$ " + Text.line(invocation.commandLine(shown.arguments())));
      if (shown instanceof Scene.Applied applied) {
        out.println(Text.count(applied.datasets(), "dataset") + " defined");
      } else if (shown instanceof Scene.Updated updated) {
        ReportText.print(updated.report().datasets(), out);
      } else if (shown instanceof Scene.Queried queried) {
        ResultFormat.TABLE.print(queried.rows(), out);
      } else if (shown instanceof Scene.Searched searched) {
        HitsFormat.print(searched.hits(), out);
      }
    }
    out.println();
    out.flush();
  }

  private static void printNext(Demo.Outcome outcome, Invocation invocation) {
    List<String> commands =
        outcome.next().stream()
            .map(next -> Text.line(invocation.commandLine(next.arguments())))
            .toList();
    int width = commands.stream().mapToInt(String::length).max().orElseThrow();
    PrintWriter out = invocation.out();
    out.println("Try next:");
    for (int i = 0; i < commands.size(); i++) {
      out.printf("  %-" + width + "s  # %s%n", commands.get(i), outcome.next().get(i).purpose());
    }
  }

  private ObjectNode json(Demo.Outcome outcome, Invocation invocation) {
    ObjectNode document =
        Json.MAPPER
            .createObjectNode()
            .put("folder", outcome.folder())
            .put("source", outcome.source().toString())
            .put("definitions", outcome.definitions().toString());
    ArrayNode steps = document.putArray("steps");
    for (Scene scene : scenes) {
      ArrayNode commands = steps.addObject().put("text", scene.text()).putArray("commands");
      for (Scene.Shown shown : scene.commands()) {
        ObjectNode command =
            commands.addObject().put("command", invocation.commandLine(shown.arguments()));
        if (shown instanceof Scene.Updated updated) {
          command.putPOJO("result", updated.report());
        } else if (shown instanceof Scene.Queried queried) {
          command.putPOJO("result", queried.rows());
        } else if (shown instanceof Scene.Searched searched) {
          command.putPOJO("result", searched.hits());
        }
      }
    }
    ArrayNode next = document.putArray("next");
    outcome.next().forEach(suggestion -> next.add(invocation.commandLine(suggestion.arguments())));
    return document;
  }
}
