package dev.freshet.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.FileCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;

class FileDatasetTest extends FileCase {
  @Test
  void aReloadReportsAddedRemovedAndRetypedColumns() {
    load(write("old.csv", "id,qty,note\n1,2,x\n"));
    assertThat(columns()).isEqualTo("id long, qty long, note text");
    assertThat(load(write("new.csv", "id,qty,day\n1,2.5,2026-01-31\n")).get("message").asText())
        .contains("added: \"day\" (date)", "removed: \"note\"", "retyped: \"qty\" (long to");
    assertThat(rows()).containsExactly("1|2.5|2026-01-31");
    assertThat(cli.ok("export").out()).contains("new.csv").doesNotContain("old.csv");
  }

  @Test
  void aFileThatLostMostOfItsRowsIsLoadedOnlyByForce() {
    load(write("a.csv", "id\n" + "1\n".repeat(2000)));
    Path cut = write("a.csv", "id\n1\n");
    assertThat(cli.run("load", cut.toString(), "--as", "f.t").expect(1).err())
        .contains("max_shrink", "--force");
    assertThat(rows()).hasSize(2000);
    load(cut, "--force");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aFileIsReadAgainOnlyIfItChangedEvenToTheSameSizeAndTime() throws IOException {
    Path file = write("a.csv", "id,v\n1,a\n2,b\n");
    cli.apply("datasets: {f.t: {file: a.csv, key: [id]}}");
    assertThat(update()).isEqualTo("2 read, null/null/null");
    assertThat(update()).isEqualTo("0 read, 0/0/0");
    FileTime time = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(write("a.csv", "id,v\n1,z\n3,b\n"), time);
    assertThat(update()).isEqualTo("2 read, 1/1/1");
  }

  @Test
  void aGlobUnitesFilesByColumnNameAndReadsOnlyThoseThatChanged() throws IOException {
    write("in/a.csv", "id,v\n1,2\n");
    Path second = write("in/b.csv", "V,id,w\n2.5,2,x\n");
    cli.apply("datasets: {f.t: {file: in/*.csv}}");
    update();
    assertThat(rows()).containsExactly("1|2.0|null|a.csv", "2|2.5|x|b.csv");
    write("in/c.csv", "id,v,w\n3,1.5,y\n");
    assertThat(update()).isEqualTo("1 read, 1/0/0");
    Files.delete(second);
    assertThat(update()).isEqualTo("0 read, 0/0/1");
    cli.ok("verify", "f.t");
  }

  @Test
  void appendAddsAFileOrReplacesItsRowsAndKeepsThoseOfFilesThatAreGone() throws IOException {
    Path january = write("jan.csv", "id\n1\n");
    load(january);
    Files.delete(january);
    load(write("feb.csv", "id\n2\n3\n"), "--append");
    load(write("feb.csv", "id,v\n4,x\n"), "--append");
    assertThat(rows()).containsExactly("1|null|jan.csv", "4|x|feb.csv");
    cli.ok("update", "f.t", "--full");
    assertThat(rows()).hasSize(2);
    load(write("all.csv", "id\n9\n"), "--force");
    assertThat(rows()).containsExactly("9");
  }

  @Test
  void loadedRowsOutliveTheirFileButADefinedFileMustExist() throws IOException {
    Path file = write("a.csv", "id\n1\n");
    load(file);
    cli.apply("datasets: {g.defined: {file: a.csv}}");
    cli.ok("update", "g");
    Files.delete(file);
    assertThat(cli.json("update", "f").at("/datasets/0/state").asText()).isEqualTo("skipped");
    assertThat(cli.run("update", "g").expect(1).toString()).contains("a.csv");
    assertThat(rows()).containsExactly("1");
    write("a.csv", "id\n2\n");
    update();
    assertThat(rows()).containsExactly("2");
  }

  @Test
  void aLoadThatFailsChangesNeitherRowsNorDefinitions() {
    Path bad = write("bad.csv", "a,b\n1,2,3\n");
    refusal(bad);
    assertThat(cli.json("list")).isEmpty();
    load(write("good.csv", "a\n1\n"));
    refusal(bad);
    assertThat(cli.ok("export").out()).contains("good.csv");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void filesCanBeInspectedAndVerified() {
    write("a.csv", "id,v,secret\n1,a,s\n2,b,s\n");
    cli.apply("datasets: {f.t: {file: a.csv, where: id > 1, exclude: [secret], rename: {v: w}}}");
    cli.ok("validate");
    assertThat(cli.ok("preview", "f.t").out()).contains("w", "b").doesNotContain("secret");
    assertThat(cli.ok("explain", "f.t").out()).contains("a.csv", "id > 1");
    update();
    assertThat(cli.ok("show", "f.t").out()).contains("a.csv");
    cli.ok("verify", "f.t");
    write("a.csv", "id,v,secret\n2,c,s\n");
    cli.run("verify", "f.t").expect(1);
    cli.run("verify", "f.t", "--repair");
    assertThat(rows()).containsExactly("2|c");
  }

  private String update() {
    JsonNode report = cli.json("update", "f.t").at("/datasets/0");
    return "%s read, %s/%s/%s"
        .formatted(
            report.get("rows_read"),
            report.get("inserted"),
            report.get("updated"),
            report.get("deleted"));
  }
}
