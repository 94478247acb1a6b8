package dev.freshet.source.jdbc.postgres;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Properties;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Creates TCP or Unix-domain sockets with a {@link StartupFilter}. The driver loads it by name. */
public final class PlainSocketFactory extends SocketFactory {
  private final @Nullable String socketDirectory;

  public PlainSocketFactory(Properties properties) {
    this.socketDirectory = properties.getProperty(PostgresUrl.SOCKET_DIRECTORY);
  }

  @Override
  public Socket createSocket() throws IOException {
    if (socketDirectory != null) {
      return new UnixSocket(Path.of(socketDirectory));
    }
    return new Socket() {
      @Override
      public OutputStream getOutputStream() throws IOException {
        return new StartupFilter(super.getOutputStream());
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException("the driver connects its sockets itself");
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException("the driver connects its sockets itself");
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException("the driver connects its sockets itself");
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException("the driver connects its sockets itself");
  }
}
