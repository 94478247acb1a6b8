package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.access.Login;
import dev.freshet.source.jdbc.Address;
import dev.freshet.testing.Fuzz;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class UrlFuzzTest {
  private static final String[] PIECES = {
    "postgresql://",
    "jdbc:",
    "sqlite:",
    "jdbc:oracle:thin:",
    "mssql://",
    "a",
    "h,",
    ":",
    "/",
    "//",
    "@",
    "?",
    "&",
    ";",
    "=",
    "password=",
    "?password=x&",
    "5432",
    "[",
    "]",
    "{",
    "}",
    "%",
    "%41",
    "${env:",
    "${file:",
    "\"",
    " ",
    "é",
    "\0",
    "\n"
  };

  @Test
  void anyTextIsRefusedOrBecomesAJdbcUrl() {
    Fuzz.check(
        random -> PIECES[random.nextInt(6)] + Fuzz.text(random, PIECES),
        url -> {
          Login.hideSecrets(url, url);

          Fuzz.unlessRefused(() -> Address.parse("db", new Login(url, null, null)))
              .ifPresent(
                  address -> {
                    assertThat(address.url()).startsWith("jdbc:" + address.scheme() + ":");
                    new DatabaseUrl(address.url())
                        .folderName()
                        .ifPresent(name -> assertThat(name).matches("[\\p{L}\\p{M}\\p{N}_]+"));
                  });
        });
  }

  @Test
  void anyEncodedPasswordComesBackAndLeavesTheUrl() {
    Fuzz.check(
        random -> StringUtils.left("p" + Fuzz.text(random, PIECES), 200),
        password -> {
          String encoded = URLEncoder.encode(password, StandardCharsets.UTF_8).replace("+", "%20");
          for (String url :
              List.of(
                  "postgresql://ann:" + encoded + "@h:1/db?ssl=true",
                  "postgresql://ann@h:1/db?password=" + encoded + "&ssl=true")) {
            assertThat(Address.parse("db", new Login(url, null, null)))
                .isEqualTo(new Address("db", "jdbc:postgresql://h:1/db?ssl=true", "ann", password));
          }
        });
  }
}
