package dev.freshet.source.jdbc.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/**
 * A Unix-domain channel as the {@link Socket} that the driver needs. TCP options have no effect,
 * and neither has the read timeout: a stalled read ends when the socket is closed.
 */
final class UnixSocket extends Socket {
  private final Path directory;
  private final SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);

  UnixSocket(Path directory) throws IOException {
    this.directory = directory;
  }

  /** Only the port of {@code endpoint} counts, which is part of the socket file's name. */
  @Override
  public void connect(SocketAddress endpoint, int timeoutMillis) throws IOException {
    Path file = directory.resolve(".s.PGSQL." + ((InetSocketAddress) endpoint).getPort());
    try {
      channel.connect(UnixDomainSocketAddress.of(file));
    } catch (IOException e) {
      throw new ConnectFailure(
          "the socket " + file + " accepts no connection: " + e.getMessage(), e);
    }
  }

  /** Unlike the driver's message for a refused connection, it names the socket file. */
  static final class ConnectFailure extends IOException {
    private static final long serialVersionUID = 1;

    private ConnectFailure(String message, IOException cause) {
      super(message, cause);
    }
  }

  @Override
  public InputStream getInputStream() {
    return Channels.newInputStream(channel);
  }

  @Override
  public OutputStream getOutputStream() {
    return new StartupFilter(Channels.newOutputStream(channel));
  }

  @Override
  public synchronized void close() throws IOException {
    try (channel) {
      super.close();
    }
  }
}
