package dev.freshet.source.jdbc.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a MariaDB server describe each BLOB column with the type code of MySQL 9's VECTOR. */
final class VectorTypeProxy implements AutoCloseable {
  /** A column definition in the binary character set, up to its type code, which is BLOB's. */
  private static final Pattern BLOB_DEFINITION =
      Pattern.compile("(?s)(\\x03def.*\\x0c\\x3f\\x00.{4})\\xfc(?=.{5}\\z)");

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger rewriteCount = new AtomicInteger();

  VectorTypeProxy(int serverPort) throws IOException {
    startTask(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            startTask(
                () -> {
                  try (client;
                      server) {
                    return client.getInputStream().transferTo(server.getOutputStream());
                  }
                });
            startTask(() -> rewritePackets(server, client));
          }
        });
  }

  int getPort() {
    return listener.getLocalPort();
  }

  int getRewriteCount() {
    return rewriteCount.get();
  }

  /** A task ends with an exception when its socket closes. */
  private static void startTask(Callable<?> task) {
    Daemons.POOL.execute(new FutureTask<>(task));
  }

  private Void rewritePackets(Socket server, Socket client) throws IOException {
    client.setTcpNoDelay(true);
    InputStream in = server.getInputStream();
    for (byte[] header = in.readNBytes(4); header.length == 4; header = in.readNBytes(4)) {
      int length = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt() & 0xffffff;
      byte[] payload = in.readNBytes(length);
      Matcher definition = BLOB_DEFINITION.matcher(new String(payload, ISO_8859_1));
      if (definition.lookingAt()) {
        payload[definition.end(1)] = (byte) 242;
        rewriteCount.incrementAndGet();
      }
      client.getOutputStream().write(header);
      client.getOutputStream().write(payload);
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
