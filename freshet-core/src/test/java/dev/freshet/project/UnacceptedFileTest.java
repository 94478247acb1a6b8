package dev.freshet.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class UnacceptedFileTest extends ProjectCase {
  @Test
  void readsANewlyLoadedFileOnlyAfterAccept() throws IOException {
    cli.ok("load", csv("a.csv", "total\n1\n"), "--as", "c.f");
    project("add", "p", "c.f");
    csv("a.csv", "total\n1\n2\n");
    update("p.f");
    assertThat(totals("p.f")).isEqualTo("2,3");

    cli.ok("load", csv("b.csv", "total\n50\n"), "--as", "c.f");
    assertThat(update("p.f").get("message").asText()).contains("project accept p.f");
    update("p.f", "--full");
    assertThat(totals("p.f")).isEqualTo("2,3");

    project("accept", "p.f");
    csv("b.csv", "total\n50\n60\n");
    update("p.f");
    assertThat(totals("p.f")).isEqualTo("2,110");
  }
}
