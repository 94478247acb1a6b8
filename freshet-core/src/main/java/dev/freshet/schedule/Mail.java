package dev.freshet.schedule;

import dev.freshet.FreshetException;
import dev.freshet.definition.Notification;
import dev.freshet.definition.Notification.Security;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Sends a message as plain text. A server's own words may repeat the login, so no failure has them.
 */
final class Mail {
  private Mail() {}

  static void send(Notification.Smtp smtp, List<String> recipients, Message message) {
    String server = "the mail server " + smtp.host();
    try {
      MimeMessage mail = new MimeMessage(Session.getInstance(settings(smtp)));
      mail.setFrom(smtp.from());
      mail.setRecipients(RecipientType.TO, String.join(",", recipients));
      mail.setSubject(message.text(), "UTF-8");
      mail.setText(message.details(), "UTF-8");
      Transport.send(mail, smtp.user(), smtp.password());
    } catch (AuthenticationFailedException e) {
      throw new FreshetException(server + " refused the login. Check its user and password");
    } catch (MessagingException e) {
      if (e instanceof SendFailedException refused
          && refused.getValidSentAddresses() != null
          && refused.getValidSentAddresses().length > 0) {
        // To try again would repeat the message to those who have it.
        return;
      }
      throw new FreshetException(server + " " + fault(e));
    }
  }

  private static String fault(MessagingException failure) {
    IOException network = ExceptionUtils.throwableOfType(failure, IOException.class);
    if (network != null) {
      return Courier.unreachable(network);
    }
    return String.valueOf(failure.getMessage()).contains("STARTTLS")
        ? "does not offer STARTTLS. Set its security to tls or none"
        : "refused the message. Check the addresses, and whether it needs a login";
  }

  private static Properties settings(Notification.Smtp smtp) {
    Security security = Objects.requireNonNullElse(smtp.security(), Security.STARTTLS);
    int usualPort =
        switch (security) {
          case STARTTLS -> 587;
          case TLS -> 465;
          case NONE -> 25;
        };
    Properties settings = new Properties();
    BiConsumer<String, Object> set =
        (key, value) -> settings.setProperty("mail.smtp." + key, value.toString());
    set.accept("host", Objects.requireNonNull(smtp.host()));
    set.accept("port", Objects.requireNonNullElse(smtp.port(), usualPort));
    set.accept("auth", smtp.user() != null);
    set.accept("starttls.enable", security == Security.STARTTLS);
    set.accept("starttls.required", security == Security.STARTTLS);
    set.accept("ssl.enable", security == Security.TLS);
    set.accept("ssl.checkserveridentity", true);
    set.accept("sendpartial", true);
    set.accept("connectiontimeout", Courier.PATIENCE.toMillis());
    set.accept("timeout", Courier.PATIENCE.toMillis());
    set.accept("writetimeout", Courier.PATIENCE.toMillis());
    return settings;
  }
}
