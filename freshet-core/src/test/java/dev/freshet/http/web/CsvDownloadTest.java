package dev.freshet.http.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.Json;
import dev.freshet.http.Urls;
import dev.freshet.testing.ServedCase;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CsvDownloadTest extends ServedCase {
  private static final String SQL =
      "select '=2*3' as \"@name\", ' +cmd' b, '-1+2' c, -7 d, -1.5e-30 e, '-4.5' f, 'a=b' g, null"
          + " h";

  @Test
  void escapesFormulasInPageDownloadsOnly() {
    String escaped = "'@name,b,c,d,e,f,g,h\n'=2*3,' +cmd,'-1+2,-7,-1.5e-30,-4.5,a=b,\n";
    assertThat(admin.get("/sql/export?format=csv&sql=" + Urls.encode(SQL)).text())
        .isEqualTo(escaped);
    admin
        .send(
            "PUT", "datasets/sales.cells", BodyPublishers.ofString(Json.write(Map.of("view", SQL))))
        .json();
    update("sales.cells");
    assertThat(admin.get("/datasets/sales.cells/export?format=csv").text()).isEqualTo(escaped);

    String exact = escaped.replace("'", "");
    assertThat(cli.ok("query", SQL, "--format", "csv").out()).isEqualTo(exact);
    assertThat(admin.post("query", "{'sql': 'from sales.cells', 'format': 'csv'}").text())
        .isEqualTo(exact);
  }
}
