package dev.freshet.source.jdbc.mysql;

import java.net.Socket;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Turns the driver's {@code sslMode=allow} into MySQL's {@code PREFERRED}, which accepts any
 * certificate. Verification would gain nothing in a mode that also accepts plaintext, and would
 * reject the self-signed certificate that MySQL generates on installation.
 */
public final class OpportunisticTls extends DefaultTlsSocketPlugin {
  static final String TYPE = "freshet-opportunistic";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public TrustManager[] getTrustManager(
      Configuration configuration, ExceptionFactory exceptions, HostAddress host)
      throws SQLException {
    return host.sslMode == null
        ? new TrustManager[] {new AnyCertificate()}
        : super.getTrustManager(configuration, exceptions, host);
  }

  /** The JDK adds its own host name check to a trust manager that is not an extended one. */
  private static final class AnyCertificate extends X509ExtendedTrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
