package dev.freshet.source.jdbc.postgres;

import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Problem.Kind;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.GT;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Classifies the failures of PostgreSQL and its driver, and adds the remediation. */
final class PostgresProblems {
  private PostgresProblems() {}

  static Problem classify(SQLException failure) {
    Optional<String> rowSecurity = RowSecurity.describeFailure(failure);
    if (rowSecurity.isPresent()) {
      return new Problem(
          Kind.PRIVILEGE,
          rowSecurity.get(),
          "Connect as a user with BYPASSRLS, or set row_security: allow to copy only the visible"
              + " rows");
    }
    String state = String.valueOf(failure.getSQLState());
    Kind kind =
        switch (state) {
          case "42702", "42703" -> Kind.COLUMN;
          case "42501" -> Kind.PRIVILEGE;
          case "08004" -> Kind.LOGIN;
          case "57P01", "57P02" -> Kind.NETWORK;
          case "55P03" -> Kind.LOCK_TIMEOUT;
          case "53300", "57P03" -> Kind.BUSY;
          default -> Problem.of(failure).kind();
        };
    ServerErrorMessage server =
        failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    String serverMessage = server == null ? null : server.getMessage();
    if (state.equals(RecoveryConflicts.SQL_STATE)) {
      String message =
          server == null ? failure.getMessage() : serverMessage + ": " + server.getDetail();
      return new Problem(
          kind, String.valueOf(message), RecoveryConflicts.getAdvice(String.valueOf(message)));
    }
    return serverMessage == null
        ? classifyDriverFailure(failure, kind)
        : new Problem(kind, serverMessage, findAdvice(serverMessage));
  }

  private static @Nullable String findAdvice(String serverMessage) {
    if (serverMessage.contains("pg_hba.conf")) {
      return "Check the server's pg_hba.conf, and the url's sslmode if the server requires TLS";
    }
    if (serverMessage.startsWith("permission denied for table")) {
      return "Grant the connection's user the right to read it, or exclude the columns that the"
          + " user may not select";
    }
    return serverMessage.contains("\"TimeZone\"") ? "Correct the connection's time_zone" : null;
  }

  private static Problem classifyDriverFailure(SQLException failure, Kind kind) {
    String message = Problem.of(failure).message();
    Throwable cause = failure.getCause();
    if (cause instanceof UnknownHostException) {
      return new Problem(kind, "the host is unknown");
    } else if (cause instanceof UnixSocket.ConnectFailure) {
      return new Problem(
          kind,
          String.valueOf(cause.getMessage()),
          "Check the directory and port in its url, and that the server is running");
    } else if (message.equals(GT.tr("The server does not support SSL."))) {
      return new Problem(
          Kind.OTHER,
          "TLS is required by sslmode or PGSSLMODE, but the server does not offer TLS",
          "Enable TLS on the server, or make sslmode=prefer the only TLS parameter in the url to"
              + " accept plaintext");
    } else if (message.toLowerCase(Locale.ROOT).contains("channel binding")) {
      return new Problem(
          Kind.OTHER,
          message,
          "channel_binding=require (or PGCHANNELBINDING) needs TLS and SCRAM authentication. Enable"
              + " both on the server and set sslmode=require, or set channel_binding to prefer or"
              + " disable");
    } else if (isCertificateFailure(failure)) {
      return new Problem(
          Kind.OTHER,
          "TLS verification failed: " + message,
          "Check the host, sslrootcert, sslcert and sslkey in its url");
    }
    return new Problem(kind, message.replaceFirst("(?s) Check that the hostname.*", ""));
  }

  /** A rejected or unreadable certificate, as opposed to a connection lost during the handshake. */
  private static boolean isCertificateFailure(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains("HostnameVerifier")
        || (failure.getCause() instanceof SSLException tls
            && (tls.getCause() instanceof GeneralSecurityException
                || tls.getCause() instanceof PSQLException));
  }
}
