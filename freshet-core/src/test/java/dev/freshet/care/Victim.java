package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import dev.freshet.Daemons;
import dev.freshet.cli.Main;
import dev.freshet.testbed.TempDirectory;
import dev.freshet.testing.Spawned;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A command in a process of its own, which is killed with SIGKILL. A debugger counts its steps, so
 * the product needs no hook for that.
 */
final class Victim {
  /** A step is a call of one of these: each makes a file durable, visible or gone. */
  private static final Map<String, List<String>> STEPS =
      Map.of(
          "dev.freshet.registry.Home", List.of("sync"),
          "dev.freshet.store.Catalog", List.of("swap", "point", "forget"),
          "dev.freshet.store.Swept", List.of("deleting"),
          "dev.freshet.store.SyncedFileIO", List.of("deleteFile"),
          "dev.freshet.registry.Replacement", List.of("delete"),
          "dev.freshet.registry.RunLog", List.of("record", "finish"));

  /**
   * What became of it.
   *
   * @param steps how many it began
   * @param time from its opening the home to its end
   */
  record Fate(boolean killed, int steps, Duration time) {}

  private final Spawned spawned;
  private final int lastStep;
  private final Duration lifetime;
  private int steps;
  private long opened;

  private Victim(Spawned spawned, int lastStep, Duration lifetime) {
    this.spawned = spawned;
    this.lastStep = lastStep;
    this.lifetime = lifetime;
  }

  /** Kills it as it begins a step, or some time after it opened the home, whichever comes first. */
  static Fate run(Path home, int step, Duration lifetime, String... arguments) throws Exception {
    ListeningConnector debugger =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(it -> it.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> settings = debugger.defaultArguments();
    settings.get("localAddress").setValue("127.0.0.1");
    settings.get("timeout").setValue("60000");
    String port = debugger.startListening(settings).replaceFirst(".*:", "");
    try (TempDirectory scratch = TempDirectory.create("freshet-victim-");
        Spawned spawned =
            start(
                scratch.path(),
                "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port,
                Stream.concat(Stream.of("--home", home.toString()), Stream.of(arguments))
                    .toList())) {
      return new Victim(spawned, step, lifetime).watch(debugger.accept(settings));
    } finally {
      debugger.stopListening(settings);
    }
  }

  /** The long run uses the launcher, which starts sooner but needs the product packaged. */
  private static Spawned start(Path scratch, String agent, List<String> arguments) {
    if (Integer.getInteger("kills") == null) {
      return Spawned.start(scratch, List.of(), List.of(agent), Main.class, arguments);
    }
    return Spawned.start(
        scratch,
        Stream.concat(
                Stream.of("env", "FRESHET_JAVA_OPTS=" + agent, "../freshet"), arguments.stream())
            .toList());
  }

  private Fate watch(VirtualMachine machine) throws InterruptedException {
    try {
      for (String type : STEPS.keySet()) {
        ClassPrepareRequest request = machine.eventRequestManager().createClassPrepareRequest();
        request.addClassFilter(type);
        request.enable();
      }
      while (true) {
        EventSet events = machine.eventQueue().remove();
        events.forEach(this::handle);
        if (steps < lastStep) {
          events.resume();
        }
      }
    } catch (VMDisconnectedException ended) {
      boolean killed = spawned.process().waitFor() == 128 + 9;
      if (!killed) {
        spawned.finish();
      }
      return new Fate(killed, steps, Duration.ofNanos(System.nanoTime() - opened));
    }
  }

  private void handle(Event event) {
    if (event instanceof ClassPrepareEvent loaded) {
      ReferenceType type = loaded.referenceType();
      for (String name : STEPS.get(type.name())) {
        assertThat(type.methodsByName(name))
            .as("%s of %s", name, type)
            .isNotEmpty()
            .allSatisfy(
                method ->
                    event
                        .virtualMachine()
                        .eventRequestManager()
                        .createBreakpointRequest(method.location())
                        .enable());
      }
      if (opened == 0) {
        opened = System.nanoTime();
        CompletableFuture.delayedExecutor(lifetime.toNanos(), TimeUnit.NANOSECONDS, Daemons.POOL)
            .execute(spawned.process()::destroyForcibly);
      }
    } else if (event instanceof BreakpointEvent && ++steps == lastStep) {
      spawned.process().destroyForcibly();
    }
  }
}
