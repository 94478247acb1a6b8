package dev.freshet;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Threads that keep no process alive. */
public final class Daemons {
  /** Has a thread for each task, however long that blocks. */
  public static final ExecutorService POOL = Executors.newCachedThreadPool(named("freshet-task"));

  private Daemons() {}

  /** Waits, and throws what the work threw. */
  public static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  public static ThreadFactory named(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
