package dev.freshet.source.jdbc.postgres;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.Field;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.batch.ColumnBuffer;
import dev.freshet.source.batch.TextForms;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.UUID;

/** Decodes the messages of a binary COPY, each of which is one row, into a batch. */
final class CopyDecoder {
  private static final int SIGNATURE_AND_FLAGS = 15;
  // PostgreSQL counts from 2000.
  private static final int EPOCH_DAYS = 10_957;
  private static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;

  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private enum Wire {
    INT,
    LONG,
    DECIMAL,
    BYTES,
    DATE,
    TIMESTAMP,
    /** Text or bytes that must be checked or converted. */
    PARSED,
    OTHER
  }

  private final Batch batch;
  private final ColumnBuffer[] columns;
  private final Wire[] wires;
  private boolean started;

  /**
   * @param checksText whether all text from the server is valid UTF-8
   */
  CopyDecoder(Batch batch, boolean checksText) {
    this.batch = batch;
    columns = new ColumnBuffer[batch.width()];
    wires = new Wire[batch.width()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = batch.column(i);
      wires[i] = wire(columns[i].field(), checksText);
    }
  }

  private static Wire wire(Field field, boolean checksText) {
    boolean isNumericAsDecimal =
        field.column().type().kind() == Kind.NUMERIC && field.type().kind() == Kind.DECIMAL;
    if (!field.type().equals(field.column().type()) && !isNumericAsDecimal) {
      return Wire.PARSED;
    }
    return switch (field.type().kind()) {
      case INT -> Wire.INT;
      case LONG -> Wire.LONG;
      case DECIMAL -> Wire.DECIMAL;
      case BINARY -> Wire.BYTES;
      case TEXT, JSON -> checksText ? Wire.BYTES : Wire.PARSED;
      case DATE -> Wire.DATE;
      case TIMESTAMP, TIMESTAMPTZ -> Wire.TIMESTAMP;
      default -> Wire.OTHER;
    };
  }

  void decode(byte[] row) {
    try {
      decodeRow(row);
    } catch (IndexOutOfBoundsException e) {
      throw new FreshetException(
          "the source sent a row that cannot be read. Check any proxy between it and Freshet", e);
    }
  }

  private void decodeRow(byte[] row) {
    int at = 0;
    if (!started) {
      at = SIGNATURE_AND_FLAGS + 4 + int32(row, SIGNATURE_AND_FLAGS);
      started = true;
    }
    if (at == row.length || int16(row, at) < 0) {
      return;
    }
    at += 2;
    for (int i = 0; i < columns.length; i++) {
      int length = int32(row, at);
      at += 4;
      if (length < 0) {
        columns[i].appendNull();
      } else {
        Objects.checkFromIndexSize(at, length, row.length);
        value(wires[i], row, at, length, columns[i]);
        at += length;
      }
    }
    batch.endRow();
  }

  private static void value(Wire wire, byte[] row, int at, int length, ColumnBuffer out) {
    switch (wire) {
      case INT -> out.appendInt(length == 2 ? int16(row, at) : int32(row, at));
      case LONG ->
          out.appendLong(length == 4 ? Integer.toUnsignedLong(int32(row, at)) : int64(row, at));
      case DECIMAL -> Numerics.appendDecimal(row, at, out);
      case BYTES -> out.appendBytes(row, at, length);
      case DATE -> date(int32(row, at), out);
      case TIMESTAMP -> timestamp(int64(row, at), out);
      case PARSED -> out.appendParsed(row, at, length);
      case OTHER -> other(out.type().kind(), row, at, out);
    }
  }

  private static void other(Kind kind, byte[] row, int at, ColumnBuffer out) {
    switch (kind) {
      case BOOLEAN -> out.appendBoolean(row[at] != 0);
      case FLOAT -> out.appendFloat(Float.intBitsToFloat(int32(row, at)));
      case DOUBLE -> out.appendDouble(Double.longBitsToDouble(int64(row, at)));
      case NUMERIC -> out.appendText(Numerics.text(row, at));
      case UUID -> out.appendText(new UUID(int64(row, at), int64(row, at + 8)).toString());
      case TIME -> out.appendText(TextForms.time(int64(row, at)));
      case TIMETZ -> out.appendText(TextForms.timeWithOffset(int64(row, at), -int32(row, at + 8)));
      case INTERVAL -> interval(int32(row, at + 12), int32(row, at + 8), int64(row, at), out);
      default -> throw new IllegalArgumentException(kind.name());
    }
  }

  private static void date(int days, ColumnBuffer out) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      out.misfit("infinity", ColumnType.TEXT);
    } else {
      out.appendInt(days + EPOCH_DAYS);
    }
  }

  private static void timestamp(long micros, ColumnBuffer out) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      out.misfit("infinity", ColumnType.TEXT);
    } else if (micros >= Long.MAX_VALUE - EPOCH_MICROS) {
      out.misfit("a time out of range", ColumnType.TEXT);
    } else {
      out.appendLong(micros + EPOCH_MICROS);
    }
  }

  private static void interval(int months, int days, long micros, ColumnBuffer out) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      out.misfit("an endless interval", ColumnType.TEXT);
    } else {
      out.appendText(TextForms.interval(months, days, micros));
    }
  }

  static int int16(byte[] bytes, int at) {
    return (short) SHORT.get(bytes, at);
  }

  private static int int32(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  private static long int64(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }
}
