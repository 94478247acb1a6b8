package dev.freshet.schedule;

import dev.freshet.FreshetException;
import dev.freshet.definition.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/**
 * Posts a message as JSON. The address is a secret, so no failure has it, or a cause that might.
 */
final class Webhook {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Courier.PATIENCE)
          .build();

  private Webhook() {}

  static void send(String address, Message message) {
    int status;
    try {
      URI uri = URI.create(address);
      HttpRequest.Builder request =
          HttpRequest.newBuilder(uri)
              .timeout(Courier.PATIENCE)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(Json.write(message)));
      // The client sends nothing of the URL's user information by itself.
      if (uri.getRawUserInfo() != null) {
        request.header("Authorization", createBasicAuthorization(uri.getRawUserInfo()));
      }
      HttpResponse<InputStream> response =
          CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      status = response.statusCode();
    } catch (IllegalArgumentException e) {
      throw new FreshetException("the webhook is not an http:// or https:// URL");
    } catch (IOException e) {
      throw new FreshetException("the webhook " + Courier.unreachable(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("interrupted while waiting for the webhook");
    }
    if (status / 100 != 2) {
      throw new FreshetException("the webhook answered with status " + status);
    }
  }

  /** Takes {@code user} or {@code user:password}, percent-encoded. */
  private static String createBasicAuthorization(String userInfo) {
    String credentials = userInfo.contains(":") ? userInfo : userInfo + ":";
    String decoded = URLDecoder.decode(credentials.replace("+", "%2B"), StandardCharsets.UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(decoded.getBytes(StandardCharsets.UTF_8));
  }
}
