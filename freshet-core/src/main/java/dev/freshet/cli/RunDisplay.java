package dev.freshet.cli;

import dev.freshet.definition.DatasetName;
import dev.freshet.registry.DatasetReport;
import dev.freshet.run.Progress;
import java.io.PrintWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Shows a run on standard error: what it waits for, and on a terminal a bar that it then erases.
 */
final class RunDisplay implements Progress {
  private static final long REDRAW_NANOS = 100_000_000;
  private static final String ERASE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final boolean debug;
  private final Set<String> reportedWaits = ConcurrentHashMap.newKeySet();
  private ProgressBar bar = new ProgressBar(0);
  private long began;
  private long drawn;

  RunDisplay(PrintWriter err, boolean terminal, boolean debug) {
    this.err = err;
    this.terminal = terminal;
    this.debug = debug;
  }

  @Override
  public synchronized void begin(int datasets) {
    bar = new ProgressBar(datasets);
    began = System.nanoTime();
  }

  @Override
  public void waiting(DatasetName name) {
    say("Waiting for another update of " + name + " to finish.");
  }

  @Override
  public void reportSourceWait(String description) {
    if (reportedWaits.add(description)) {
      say(formatWait(description));
    }
  }

  static String formatWait(String description) {
    return "Waiting for " + description + ".";
  }

  @Override
  public void started(DatasetName name) {
    expecting(name, 0);
  }

  @Override
  public synchronized void expecting(DatasetName name, long rows) {
    bar.start(name, rows);
    draw();
  }

  @Override
  public synchronized void read(DatasetName name, long rows) {
    bar.add(name, rows);
    if (System.nanoTime() - drawn >= REDRAW_NANOS) {
      draw();
    }
  }

  @Override
  public void indexing(DatasetName name) {
    say(building(name));
  }

  @Override
  public void retrying(DatasetName name, String cause) {
    say("Will try " + name + " again: " + cause + ".");
  }

  @Override
  public void warn(String message) {
    say(message);
  }

  static String building(DatasetName name) {
    return "Building the search index of " + name + ".";
  }

  @Override
  public void failed(DatasetName name, Throwable cause) {
    if (debug) {
      say(name + ": " + ExceptionUtils.getStackTrace(cause).stripTrailing());
    }
  }

  @Override
  public synchronized void finished(DatasetReport report) {
    bar.finish(report.name());
    draw();
  }

  private synchronized void say(String message) {
    err.println((terminal ? ERASE : "") + Text.lines(message));
    err.flush();
  }

  private void draw() {
    if (terminal) {
      drawn = System.nanoTime();
      err.print(ERASE + bar.line((drawn - began) / 1e9));
      err.flush();
    }
  }
}
