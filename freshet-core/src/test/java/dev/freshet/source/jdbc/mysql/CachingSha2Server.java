package dev.freshet.source.jdbc.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.Daemons;
import dev.freshet.testbed.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLContext;

/**
 * The handshake of MySQL 8 for a {@code caching_sha2_password} account that is not cached, which
 * MariaDB 10 lacks. Accepts one connection, and ends it with an error after the login.
 */
final class CachingSha2Server implements AutoCloseable {
  static final String MESSAGE_AFTER_LOGIN = "Unknown database 'shop'";

  private static final String PLUGIN = "caching_sha2_password\0";
  private static final String SEED = "s".repeat(20) + "\0";
  private static final String GREETING =
      "\n8.4.0\0" // Protocol and server versions.
          + "\1\0\0\0" // Connection id.
          + "ssssssss\0"
          + "\377\377\377\2\0\377\1" // Capabilities, with TLS; collation; status.
          + "\25"
          + "\0".repeat(10)
          + SEED.substring(8)
          + PLUGIN;

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final FutureTask<String> password;

  CachingSha2Server(TestCertificate certificate) throws IOException, GeneralSecurityException {
    SSLContext context = certificate.createServerContext();
    password = new FutureTask<>(() -> acceptLogin(context));
    Daemons.POOL.execute(password);
  }

  int getPort() {
    return listener.getLocalPort();
  }

  String getReceivedPassword() throws Exception {
    return password.get();
  }

  private String acceptLogin(SSLContext context) throws IOException {
    try (Socket plain = listener.accept()) {
      writePacket(plain, 0, GREETING);
      readPacket(plain);
      Socket tls = context.getSocketFactory().createSocket(plain, null, true);
      readPacket(tls);
      writePacket(tls, 3, "\376" + PLUGIN + SEED);
      readPacket(tls);
      writePacket(tls, 5, "\1\4"); // Requests full authentication.
      String received = readPacket(tls).replace("\0", "");
      writePacket(tls, 7, "\377\31\4#42000" + MESSAGE_AFTER_LOGIN);
      return received;
    }
  }

  private static void writePacket(Socket socket, int sequence, String payload) throws IOException {
    socket.getOutputStream().write(new byte[] {(byte) payload.length(), 0, 0, (byte) sequence});
    socket.getOutputStream().write(payload.getBytes(ISO_8859_1));
  }

  private static String readPacket(Socket socket) throws IOException {
    int header =
        ByteBuffer.wrap(socket.getInputStream().readNBytes(4))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt();
    return new String(socket.getInputStream().readNBytes(header & 0xffffff), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
