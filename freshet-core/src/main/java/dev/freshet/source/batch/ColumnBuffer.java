package dev.freshet.source.batch;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit.Finding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One field's values for one batch, on the heap in Arrow's layout. Every row takes exactly one call
 * of an {@code append} method that suits the field's type, or of {@link #misfit}.
 */
public final class ColumnBuffer {
  private static final int FIRST_ROWS = 64;
  private static final int LARGE_BYTES = 16 << 20;
  private static final int MAX_QUOTED_LENGTH = 60;
  private static final long MICROS = 1_000_000;

  private final Field field;
  private final Kind kind;
  private int rows;
  private int capacity;
  private int nulls;
  private byte[] validity = {};
  // Values of 32 bits, or offsets into the bytes.
  private int[] ints = {0};
  // Values of 64 bits; a decimal takes two.
  private long[] longs = {};
  // Text, binary, or one bit for each boolean.
  private byte[] bytes = {};
  private int byteCount;
  private @Nullable Finding finding;
  // The text that appendParsed is converting, for the finding of a mismatch.
  private @Nullable String parsedText;

  public ColumnBuffer(Field field) {
    this.field = field;
    this.kind = field.type().kind();
  }

  public Field field() {
    return field;
  }

  public ColumnType type() {
    return field.type();
  }

  public void appendNull() {
    int row = nextRow();
    validity[row >> 3] &= (byte) ~(1 << (row & 7));
    nulls++;
    if (isVariable()) {
      ints[row + 1] = byteCount;
    }
  }

  public void appendBoolean(boolean value) {
    int row = nextRow();
    int bit = 1 << (row & 7);
    bytes[row >> 3] = (byte) (value ? bytes[row >> 3] | bit : bytes[row >> 3] & ~bit);
  }

  /** An int, or a date in days since 1970. */
  public void appendInt(int value) {
    int row = nextRow();
    ints[row] = value;
  }

  /** A long, or a timestamp in microseconds since 1970. */
  public void appendLong(long value) {
    int row = nextRow();
    longs[row] = value;
  }

  public void appendFloat(float value) {
    appendInt(Float.floatToIntBits(value));
  }

  public void appendDouble(double value) {
    appendLong(Double.doubleToLongBits(value));
  }

  /** A decimal that is known to fit, in units of its last digit. */
  public void appendUnscaled(long value) {
    appendUnscaled(value >> 63, value);
  }

  private void appendUnscaled(long high, long low) {
    int row = nextRow();
    longs[2 * row] = low;
    longs[2 * row + 1] = high;
  }

  /** A decimal, which is a misfit if it has too many digits and the field does not round. */
  public void appendDecimal(BigDecimal value) {
    ColumnType type = type();
    BigDecimal exact = round(value);
    if (exact.scale() > type.scale() || exact.signum() == 0) {
      exact = exact.stripTrailingZeros();
    }
    if (exact.scale() > type.scale() || countWholeDigits(exact) > type.precision() - type.scale()) {
      rejectNumber("a number with more digits", value);
      return;
    }
    BigInteger unscaled = exact.setScale(type.scale()).unscaledValue();
    appendUnscaled(unscaled.shiftRight(64).longValue(), unscaled.longValue());
  }

  /**
   * Rounds to the scale of the field's type if the field rounds, and else returns {@code value}.
   */
  BigDecimal round(BigDecimal value) {
    return field.scale() == Field.Scale.ROUNDED && value.scale() > type().scale()
        ? value.setScale(type().scale(), RoundingMode.HALF_UP)
        : value;
  }

  private static long countWholeDigits(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.max(0, (long) value.precision() - value.scale());
  }

  /** Like {@link #misfit}, for a finite number. The finding has the scale that it needs. */
  void rejectNumber(String valueKind, BigDecimal value) {
    int scale = Math.max(0, value.stripTrailingZeros().scale());
    boolean fitsDecimal = countWholeDigits(value) + scale <= ColumnType.MAX_PRECISION;
    appendNull();
    if (!field.orNull() || (fitsDecimal && field.scale() == Field.Scale.INFERRED)) {
      addFinding(valueKind, ColumnType.NUMERIC, fitsDecimal ? scale : null, value.toString());
    }
  }

  public void appendDate(LocalDate value) {
    long day = value.toEpochDay();
    if (Math.abs(day) < Integer.MAX_VALUE) {
      appendInt((int) day);
    } else {
      misfit("a date out of range", ColumnType.TEXT);
    }
  }

  public void appendTimestamp(LocalDateTime value) {
    appendInstant(value.toInstant(ZoneOffset.UTC));
  }

  public void appendInstant(Instant value) {
    if (value.getNano() % 1000 != 0) {
      misfit("a time finer than a microsecond", ColumnType.TEXT);
    } else if (Math.abs(value.getEpochSecond()) >= Long.MAX_VALUE / MICROS) {
      misfit("a time out of range", ColumnType.TEXT);
    } else {
      appendLong(value.getEpochSecond() * MICROS + value.getNano() / 1000);
    }
  }

  /** Binary, or text that is known to be valid UTF-8 and in its type's stored form. */
  public void appendBytes(byte[] source, int offset, int length) {
    int row = nextRow();
    int end = Math.addExact(byteCount, length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end > LARGE_BYTES ? end : 2 * end);
    }
    System.arraycopy(source, offset, bytes, byteCount, length);
    byteCount = end;
    ints[row + 1] = end;
  }

  /** Text that is already in its type's stored form. */
  public void appendText(String text) {
    if (Unicode.hasLoneSurrogate(text)) {
      misfit("text that is not valid Unicode", ColumnType.BINARY);
    } else {
      byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
      appendBytes(utf8, 0, utf8.length);
    }
  }

  /** A source's text for a value, converted exactly to the field's type, whatever that is. */
  public void appendParsed(String text) {
    parsedText = text;
    TextParser.parse(text, this);
    parsedText = null;
  }

  /** Like {@link #appendParsed(String)}, for bytes that may or may not be UTF-8. */
  public void appendParsed(byte[] source, int offset, int length) {
    if (kind == Kind.BINARY) {
      appendBytes(source, offset, length);
    } else if (kind == Kind.UUID && length == 16 && field.column().type().kind() == Kind.BINARY) {
      appendParsed(HexFormat.of().formatHex(source, offset, offset + length));
    } else if (!Unicode.isUtf8(source, offset, length)) {
      misfit("bytes that are not UTF-8 text", ColumnType.BINARY);
    } else if (kind == Kind.TEXT) {
      appendBytes(source, offset, length);
    } else {
      appendParsed(new String(source, offset, length, StandardCharsets.UTF_8));
    }
  }

  /**
   * Stands for a value that the field's type cannot hold.
   *
   * @param valueKind what it is, without the value itself: "a zero date"
   * @param wider a type that holds it, and the field's other values
   */
  public void misfit(String valueKind, ColumnType wider) {
    misfit(valueKind, wider, parsedText);
  }

  /** Like {@link #misfit(String, ColumnType)}, with the text of the value for the error message. */
  public void misfit(String valueKind, ColumnType wider, @Nullable String value) {
    appendNull();
    if (!field.orNull()) {
      addFinding(valueKind, wider, null, value);
    }
  }

  private void addFinding(
      String valueKind, ColumnType wider, @Nullable Integer scale, @Nullable String value) {
    Finding found =
        new Finding(
            field,
            valueKind,
            wider,
            scale,
            StringUtils.abbreviate(StringUtils.normalizeSpace(value), MAX_QUOTED_LENGTH));
    finding = finding == null ? found : finding.merge(found);
  }

  /** The misfit that needs the widest type, of all so far. */
  public Optional<Finding> finding() {
    return Optional.ofNullable(finding);
  }

  /** A row's value as the text of a {@link dev.freshet.source.Value}; empty for NULL. */
  public Optional<String> text(int row) {
    if (!bit(validity, row)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (kind) {
          case BOOLEAN -> Boolean.toString(bit(bytes, row));
          case INT -> Integer.toString(ints[row]);
          case LONG -> Long.toString(longs[row]);
          case FLOAT -> TextForms.shortest(Float.intBitsToFloat(ints[row]));
          case DOUBLE -> TextForms.shortest(Double.longBitsToDouble(longs[row]));
          case DECIMAL -> {
            ByteBuffer value = ByteBuffer.allocate(16);
            value.putLong(longs[2 * row + 1]).putLong(longs[2 * row]);
            yield new BigDecimal(new BigInteger(value.array()), type().scale()).toPlainString();
          }
          case DATE -> TextForms.date(ints[row]);
          case TIMESTAMP -> TextForms.timestamp(longs[row]);
          case TIMESTAMPTZ -> TextForms.timestamp(longs[row]) + "+00";
          case BINARY -> HexFormat.of().withUpperCase().formatHex(bytes, ints[row], ints[row + 1]);
          default ->
              new String(bytes, ints[row], ints[row + 1] - ints[row], StandardCharsets.UTF_8);
        });
  }

  private static boolean bit(byte[] bits, int row) {
    return (bits[row >> 3] & (1 << (row & 7))) != 0;
  }

  boolean isVariable() {
    return kind == Kind.BINARY || type().isStoredAsText();
  }

  /** The bytes that each row takes, apart from those of its text. */
  int fixedWidth() {
    return switch (kind) {
      case DECIMAL -> 16;
      case LONG, DOUBLE, TIMESTAMP, TIMESTAMPTZ -> 8;
      default -> 4;
    };
  }

  int byteCount() {
    return byteCount;
  }

  int nulls() {
    return nulls;
  }

  private int nextRow() {
    if (rows == capacity) {
      grow();
    }
    return rows++;
  }

  private void grow() {
    capacity = Math.max(FIRST_ROWS, 2 * capacity);
    int known = validity.length;
    validity = Arrays.copyOf(validity, capacity / 8);
    Arrays.fill(validity, known, validity.length, (byte) -1);
    if (kind == Kind.BOOLEAN) {
      bytes = Arrays.copyOf(bytes, capacity / 8);
    } else if (fixedWidth() == 4) {
      ints = Arrays.copyOf(ints, capacity + 1);
    } else {
      longs = Arrays.copyOf(longs, capacity * fixedWidth() / 8);
    }
  }

  /** Adds copies of this column's Arrow buffers to a list, whose owner must close them. */
  void copyTo(List<ArrowBuf> buffers, BufferAllocator allocator) {
    int bitmap = (rows + 7) / 8;
    add(buffers, allocator, bitmap).put(validity, 0, bitmap);
    if (kind == Kind.BOOLEAN) {
      add(buffers, allocator, bitmap).put(bytes, 0, bitmap);
    } else if (isVariable()) {
      add(buffers, allocator, 4 * (rows + 1)).asIntBuffer().put(ints, 0, rows + 1);
      add(buffers, allocator, byteCount).put(bytes, 0, byteCount);
    } else if (fixedWidth() == 4) {
      add(buffers, allocator, 4 * rows).asIntBuffer().put(ints, 0, rows);
    } else {
      int size = rows * fixedWidth();
      add(buffers, allocator, size).asLongBuffer().put(longs, 0, size / 8);
    }
  }

  private static ByteBuffer add(List<ArrowBuf> buffers, BufferAllocator allocator, int size) {
    // An empty buffer would reach DuckDB as a null pointer.
    ArrowBuf buffer = allocator.buffer(Math.max(size, 1));
    buffers.add(buffer.writerIndex(size));
    return buffer.nioBuffer(0, size).order(ByteOrder.nativeOrder());
  }

  /** Forgets the values, but not the misfits. */
  void clear() {
    if (nulls > 0) {
      Arrays.fill(validity, (byte) -1);
    }
    if (bytes.length > LARGE_BYTES / 2) {
      bytes = new byte[0];
    }
    rows = 0;
    nulls = 0;
    byteCount = 0;
  }
}
