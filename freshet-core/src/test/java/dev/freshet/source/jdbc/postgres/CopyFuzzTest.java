package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.batch.Batches;
import dev.freshet.source.jdbc.Link;
import dev.freshet.testing.Fuzz;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

class CopyFuzzTest extends PostgresTestBase {
  private static final int ROUNDS = Integer.getInteger("rounds", 5000) / 10;
  private static final String DIGITS =
      "(random() - 0.5)::numeric * 10::numeric ^ (random() * %d - %d)::int";

  /**
   * Random values of each type, which the server must read back from the decoder's text as equal.
   */
  private static final Map<String, Map.Entry<ColumnType, String>> VALUES =
      Map.of(
          "numeric", Map.entry(ColumnType.NUMERIC, DIGITS.formatted(200, 100)),
          "numeric(12,3)", Map.entry(ColumnType.decimal(12, 3), DIGITS.formatted(12, 4)),
          "numeric(38,10)", Map.entry(ColumnType.decimal(38, 10), DIGITS.formatted(39, 12)),
          "int8", Map.entry(ColumnType.LONG, DIGITS.formatted(19, 0)),
          "float8", Map.entry(ColumnType.DOUBLE, "(random() - 0.5) * 10 ^ (random() * 600 - 300)"),
          "date", Map.entry(ColumnType.DATE, "date '0001-01-01' + (random() * 3e6)::int"),
          "timestamp",
              Map.entry(
                  ColumnType.TIMESTAMP,
                  "timestamp '0001-01-01' + random() * interval '9000 years'"),
          "timetz",
              Map.entry(
                  ColumnType.TIMETZ,
                  "(time '00:00' + random() * interval '24h')::timetz at time zone ((random() *"
                      + " 1800 - 900)::int * interval '1 min')"),
          "interval",
              Map.entry(
                  ColumnType.INTERVAL,
                  "(random() - 0.5) * interval '900 years' + (random() - 0.5) * interval '9000 h'"),
          "text",
              Map.entry(
                  ColumnType.TEXT,
                  "repeat(chr(1 + (random() * 55000)::int), (random() * 9)::int)"));

  @Test
  void randomValuesDecodeToWhatTheServerHas() throws SQLException {
    execute("select setseed(%s)".formatted(Math.sin(Long.getLong("seed", 1))));
    for (var kind : VALUES.entrySet()) {
      execute(
          "create table t as select n, (%s)::%s as v from generate_series(1, %d) n"
              .formatted(kind.getValue().getValue(), kind.getKey(), ROUNDS));
      List<String> decoded = new ArrayList<>();
      for (byte[] message : messages("select v from t order by n")) {
        decoded.add(decode(kind.getValue().getKey(), message).column(0).text(0).orElseThrow());
      }
      try (PreparedStatement same =
          admin.prepareStatement(
              "select count(*) from t join unnest(?::text[]) with ordinality d(text, n) using (n) where text::%s::text = v::text"
                  .formatted(kind.getKey()))) {
        same.setObject(1, decoded.toArray(String[]::new));
        assertThat(Link.list(same.executeQuery(), row -> row.getInt(1)))
            .as(kind.getKey())
            .containsExactly(ROUNDS);
      }
      execute("drop table t");
    }
  }

  @Test
  void garbledMessagesAreRefusedOrDecoded() throws SQLException {
    List<Map.Entry<ColumnType, byte[]>> samples = new ArrayList<>();
    execute("select setseed(0)");
    for (var kind : new TreeMap<>(VALUES).entrySet()) {
      samples.add(
          Map.entry(
              kind.getValue().getKey(),
              messages("select (%s)::%s".formatted(kind.getValue().getValue(), kind.getKey()))
                  .get(0)));
    }
    Fuzz.check(
        random -> {
          Map.Entry<ColumnType, byte[]> sample = samples.get(random.nextInt(samples.size()));
          byte[] bytes = sample.getValue().clone();
          random
              .ints(1 + random.nextInt(3), 0, bytes.length)
              .forEach(at -> bytes[at] = (byte) random.nextInt());
          return Map.entry(
              sample.getKey(),
              HexFormat.of()
                  .formatHex(
                      bytes,
                      0,
                      random.nextBoolean() ? bytes.length : random.nextInt(bytes.length)));
        },
        input ->
            Fuzz.unlessRefused(
                    () -> decode(input.getKey(), HexFormat.of().parseHex(input.getValue())))
                .ifPresent(batch -> assertThat(batch.totalBytes()).isLessThan(200_000)));
  }

  private static Batch decode(ColumnType type, byte[] row) {
    Batch batch = Batches.of(type);
    CopyDecoder decoder = new CopyDecoder(batch, true);
    decoder.decode(new byte[19]);
    decoder.decode(row);
    return batch;
  }

  /** Each row as the server sends it, without the header that comes before the first. */
  private List<byte[]> messages(String query) throws SQLException {
    CopyOut copy =
        admin
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("copy (" + query + ") to stdout (format binary)");
    List<byte[]> rows = new ArrayList<>();
    for (byte[] row; (row = copy.readFromCopy()) != null; ) {
      rows.add(rows.isEmpty() ? Arrays.copyOfRange(row, 19, row.length) : row);
    }
    return rows.subList(0, rows.size() - 1);
  }
}
