package dev.freshet.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A server certificate signed by a new certificate authority, as PEM text and as PKCS #12 stores.
 * The files are deleted when the JVM exits.
 *
 * @param caFile the authority's certificate in PEM, for a client to trust
 * @param keyStore holds the server's key and certificate chain, under {@link #STORE_PASSWORD}
 * @param trustStore holds the authority's certificate, under {@link #STORE_PASSWORD}
 */
public record TestCertificate(
    String certificatePem, String privateKeyPem, Path caFile, Path keyStore, Path trustStore) {
  public static final String STORE_PASSWORD = "test-store";

  private static final class Loopback {
    static final TestCertificate INSTANCE = create("dns:localhost,ip:127.0.0.1");
  }

  /** Returns this JVM's shared certificate for {@code localhost} and {@code 127.0.0.1}. */
  public static TestCertificate getLoopback() {
    return Loopback.INSTANCE;
  }

  /**
   * Creates an authority and a certificate.
   *
   * @param subjectAlternativeNames in keytool's syntax, such as {@code dns:other.test}
   */
  public static TestCertificate create(String subjectAlternativeNames) {
    TempDirectory directory = TempDirectory.create("freshet-certificate-");
    Runtime.getRuntime().addShutdownHook(new Thread(directory::close));
    Path keyFile = directory.path().resolve("server.p12");
    char[] password = STORE_PASSWORD.toCharArray();
    try {
      generateKeyPair(keyFile, "ca", "-ext", "bc:c");
      generateKeyPair(keyFile, "server", "-signer", "ca", "-ext", "san=" + subjectAlternativeNames);
      KeyStore keys = KeyStore.getInstance(keyFile.toFile(), password);
      Certificate authority = keys.getCertificate("ca");
      keys.deleteEntry("ca");
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      trusted.setCertificateEntry("ca", authority);
      return new TestCertificate(
          encodePem("CERTIFICATE", keys.getCertificate("server").getEncoded()),
          encodePem("PRIVATE KEY", keys.getKey("server", password).getEncoded()),
          Files.writeString(
              directory.path().resolve("ca.pem"), encodePem("CERTIFICATE", authority.getEncoded())),
          writeStore(keys, keyFile),
          writeStore(trusted, directory.path().resolve("trust.p12")));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot create a test certificate: " + e.getMessage(), e);
    }
  }

  /** Creates a TLS context for a Java server that presents this certificate. */
  public SSLContext createServerContext() throws IOException, GeneralSecurityException {
    char[] password = STORE_PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  /** Returns the options that make a new JVM trust this certificate's authority. */
  public List<String> getTrustOptions() {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + trustStore,
        "-Djavax.net.ssl.trustStorePassword=" + STORE_PASSWORD);
  }

  private static void generateKeyPair(Path store, String alias, String... options)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC"));
    command.addAll(List.of("-groupname", "secp256r1", "-startdate", "-1d", "-validity", "30"));
    command.addAll(List.of("-alias", alias, "-dname", "CN=Freshet test " + alias));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    command.addAll(List.of(options));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("keytool failed: " + output);
    }
  }

  private static Path writeStore(KeyStore store, Path file)
      throws IOException, GeneralSecurityException {
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, STORE_PASSWORD.toCharArray());
    }
    return file;
  }

  private static String encodePem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
