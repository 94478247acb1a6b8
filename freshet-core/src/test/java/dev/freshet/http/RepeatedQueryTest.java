package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Served.Client;
import dev.freshet.testing.ServedCase;
import org.junit.jupiter.api.Test;

/** What the server keeps from one query for the next changes no answer. */
class RepeatedQueryTest extends ServedCase {
  private static final String COUNT = "select count(*) as n from sales.orders";

  @Test
  void itSeesEachChangeFromOutsideTheServerAtOnce() {
    assertThat(count()).isEqualTo(3);
    db.execute("insert into orders values (4, 'Peru', 5)");
    cli.ok("update", "sales.orders");
    assertThat(count()).isEqualTo(4);
    cli.ok("rollback", "sales.orders");
    assertThat(count()).isEqualTo(3);
    cli.ok("clear", "sales.orders", "--yes");
    assertThat(count()).isZero();
  }

  @Test
  void aBareNameMeansEachUsersOwnDataset() {
    // Without rows they have no files, so that nothing but their columns tells them apart.
    cli.apply(
        """
        datasets:
          north.plan: {view: select 1 as north_secret where false}
          south.plan: {view: select 1 as south_secret where false}
        """);
    cli.ok("update", "north", "south");
    Client north = served.user("nora", "viewer", "read north");
    Client south = served.user("sam", "viewer", "read south");
    assertThat(north.query("describe plan").text()).contains("north_secret");
    assertThat(south.query("describe plan").text())
        .contains("south_secret")
        .doesNotContain("north");
    assertThat(north.query("from north.plan").json()).isEmpty();
    assertThat(south.query("from north.plan").error(400)).contains("there is no dataset");
  }

  private int count() {
    return admin.query(COUNT).json().at("/0/n").asInt(-1);
  }
}
