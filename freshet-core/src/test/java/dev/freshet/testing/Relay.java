package dev.freshet.testing;

import dev.freshet.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.IOUtils;

/** Stands between Freshet and a test's server, and cuts or stalls connections in mid-read. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);
  private volatile Runnable fault = () -> {};
  private volatile boolean stalled;

  public Relay(int serverPort) throws IOException {
    Daemons.POOL.execute(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
              sockets.addAll(List.of(client, server));
              Daemons.POOL.execute(() -> pump(client, server));
              Daemons.POOL.execute(() -> pump(server, client));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Does something, once, when so many more bytes have passed. */
  public void after(long bytes, Runnable action) {
    fault = action;
    allowance.set(bytes);
  }

  /** From now until the next {@link #cut}, nothing passes and no connection ends. */
  public void stall() {
    stalled = true;
  }

  public void cut() {
    sockets.forEach(IOUtils::closeQuietly);
    stalled = false;
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[8192];
    try (from;
        to) {
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        long left = allowance.addAndGet(-count);
        if (left <= 0 && left + count > 0) {
          fault.run();
        }
        while (stalled) {
          LockSupport.parkNanos(10_000_000);
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException cut) {
      // Closing both sides passes that on.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }
}
