package dev.freshet.project;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PublishSafetyTest extends ProjectCase {
  @Test
  void replacesOnlyAViewThatWasPublishedFromTheSameCopy() {
    copy("table: t");
    define("c.low: {from: c.t, steps: [filter: total <= 10]}");
    update("c.low");
    steps("[filter: total > 90]");
    assertThat(refusal(2, "publish", "p.t", "--as", "c.low", "--yes"))
        .contains("not published from this copy");
    assertThat(totals("c.low")).isEqualTo("10,55");

    project("publish", "p.t", "--as", "c.high");
    steps("[filter: missing > 1]");
    refusal(2, "publish", "p.t", "--as", "c.high");
    steps("[filter: total > 98]");
    project("publish", "p.t", "--as", "c.high");
    assertThat(totals("c.high")).isEqualTo("2,199");

    project("add", "p", "c.t", "--as", "other");
    assertThat(refusal(2, "publish", "p.other", "--as", "c.high"))
        .contains("not published from this copy");
    define("c.high: {from: c.t, steps: [filter: total > 99]}");
    assertThat(refusal(2, "publish", "p.t", "--as", "c.high")).contains("edited since");
  }

  @Test
  void listsTheDependentsThatWouldBreakAndRequiresConfirmation() {
    copy("table: t");
    define(
        """
        c.taxes: {view: select sum(tax) as tax from c.t}
        c.every: {view: from c.t}
        c.indirect: {from: c.every, steps: [filter: tax > 1]}
        c.keyed: {view: from c.t, key: [id, tax]}
        c.largest: {view: select count(*) as n from c.t where total > '9'}
        c.unaffected: {view: select max(id) as id from c.t}
        p.other: {from: c.t, steps: [drop: tax]}
        """);
    update("c");
    steps("[drop: tax, cast: {total: text}]");
    String exported = cli.ok("export").out();

    assertThat(refusal(2, "publish", "p.t"))
        .contains(
            "breaks c.taxes",
            "breaks c.indirect",
            "breaks c.keyed",
            "breaks p.other",
            "breaks c.largest: column \"total\" would change from long to text",
            "--yes")
        .doesNotContain("c.unaffected");
    assertThat(cli.ok("export").out()).isEqualTo(exported);

    cli.run("project", "publish", "p.t", "--yes");
    assertThat(rows("from c.t where id = 3")).containsExactly("3,3");
  }

  @Test
  void republishingReplacesTheViewThatTheSameCopyPublished() {
    copy("table: t");
    steps("[drop: tax]");
    project("publish", "p.t", "--as", "c.open");
    steps("[filter: id = 8]");
    project("publish", "p.t", "--as", "c.open");
    assertThat(rows("from c.open")).containsExactly("8,8,1");
  }
}
