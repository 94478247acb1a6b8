package dev.freshet.source.jdbc.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Properties;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.postgresql.PGProperty;
import org.postgresql.core.SocketFactoryFactory;
import org.postgresql.util.PSQLException;

/**
 * Adds a {@link StartupFilter} to the sockets of the TLS factory that the driver would otherwise
 * use, which still does all verification. The driver loads it by name.
 */
public final class TlsSocketFactory extends SSLSocketFactory {
  /** The property that holds the URL's own {@code sslfactory}. */
  static final String DELEGATE = "delegateSslFactory";

  private final Properties properties = new Properties();

  public TlsSocketFactory(Properties driverProperties) {
    properties.putAll(driverProperties);
    PGProperty.SSL_FACTORY.set(properties, driverProperties.getProperty(DELEGATE));
  }

  @Override
  public Socket createSocket(Socket socket, String host, int port, boolean autoClose)
      throws IOException {
    try {
      SSLSocketFactory delegate = SocketFactoryFactory.getSslSocketFactory(properties);
      return new FilteredTlsSocket(
          (SSLSocket) delegate.createSocket(socket, host, port, autoClose), delegate);
    } catch (PSQLException e) {
      throw new SSLException(e.getMessage(), e);
    }
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return new String[0];
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return new String[0];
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
