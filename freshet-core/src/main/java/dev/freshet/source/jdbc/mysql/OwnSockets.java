package dev.freshet.source.jdbc.mysql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.SocketFactory;

/**
 * Lets a session know the socket that the driver opens for it. The driver's own abort reads from
 * the socket before it closes it, and so never ends while another read is stalled.
 */
public final class OwnSockets extends SocketFactory {
  private static final ThreadLocal<Socket> LAST = new ThreadLocal<>();

  /** The one that was last made on this thread, once. */
  static Optional<Socket> take() {
    Optional<Socket> socket = Optional.ofNullable(LAST.get());
    LAST.remove();
    return socket;
  }

  @Override
  public Socket createSocket() {
    Socket socket = new Socket();
    LAST.set(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return new Socket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return new Socket(host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return new Socket(host, port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return new Socket(host, port, local, localPort);
  }
}
