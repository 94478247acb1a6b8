package dev.freshet.source.jdbc.postgres;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * Removes {@code TimeZone} from the startup message of a connection, and passes everything else on.
 *
 * <p>The driver always sends the JVM's zone, which replaces the server's for the session. Not even
 * RESET restores it, and an ordinary user cannot look it up. Without the parameter, the session
 * starts in the zone that psql gets.
 */
final class StartupFilter extends FilterOutputStream {
  // The length and the protocol version. A request for TLS has nothing more.
  private static final int HEADER_BYTES = 8;
  private static final int PROTOCOL_MAJOR_VERSION = 3;

  /** Null once the startup message has passed. */
  private @Nullable ByteArrayOutputStream pending = new ByteArrayOutputStream();

  StartupFilter(OutputStream out) {
    super(out);
  }

  /** Makes the driver write through this filter, with and without TLS. */
  static void install(Properties properties) {
    properties.putIfAbsent(PGProperty.SOCKET_FACTORY.getName(), PlainSocketFactory.class.getName());
    String sslFactory = PGProperty.SSL_FACTORY.getOrDefault(properties);
    if (sslFactory != null) {
      properties.setProperty(TlsSocketFactory.DELEGATE, sslFactory);
    }
    PGProperty.SSL_FACTORY.set(properties, TlsSocketFactory.class.getName());
  }

  /** False if the startup message may bypass the filter. */
  static boolean isSupported(PostgresUrl url) {
    String gssMode = url.parameters().getOrDefault(PGProperty.GSS_ENC_MODE.getName(), "disable");
    return !url.has(PGProperty.SOCKET_FACTORY) && gssMode.matches("(?i)disable|allow");
  }

  @Override
  public void write(int value) throws IOException {
    (pending == null ? out : pending).write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    // A message's length starts with a zero byte, and a TLS record does not.
    if (pending != null && pending.size() == 0 && length > 0 && bytes[offset] != 0) {
      pending = null;
    }
    (pending == null ? out : pending).write(bytes, offset, length);
  }

  /** The driver flushes after each message, until the session has started. */
  @Override
  public void flush() throws IOException {
    if (pending != null) {
      byte[] message = pending.toByteArray();
      boolean isStartup =
          message.length > HEADER_BYTES
              && ByteBuffer.wrap(message).getShort(Integer.BYTES) == PROTOCOL_MAJOR_VERSION;
      pending = isStartup ? null : new ByteArrayOutputStream();
      out.write(isStartup ? removeTimeZone(message) : message);
    }
    out.flush();
  }

  /** After the header come names and values that each end in a zero byte, and one more of those. */
  private static byte[] removeTimeZone(byte[] message) {
    String[] fields =
        new String(
                message, HEADER_BYTES, message.length - HEADER_BYTES, StandardCharsets.ISO_8859_1)
            .split("\0", -1);
    ByteBuffer result = ByteBuffer.allocate(message.length).put(message, 0, HEADER_BYTES);
    for (int i = 0; !fields[i].isEmpty(); i += 2) {
      if (!fields[i].equals("TimeZone")) {
        result.put((fields[i] + "\0" + fields[i + 1] + "\0").getBytes(StandardCharsets.ISO_8859_1));
      }
    }
    result.put((byte) 0).putInt(0, result.position());
    return Arrays.copyOf(result.array(), result.position());
  }
}
