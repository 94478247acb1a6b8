package dev.freshet.source.batch;

import dev.freshet.source.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Where a source puts rows. It passes them on, and starts again, whenever it is full. */
public final class Batch {
  // A quarter of a Parquet row group. Arrow's export costs as much for a small batch as for this.
  private static final int MAX_ROWS = 30_720;
  private static final int MAX_BYTES = 6 << 20;

  private final ColumnBuffer[] columns;
  private final ColumnBuffer[] variable;
  private final int fixedWidth;
  private final Consumer<Batch> whenFull;
  private int rows;
  private long bytes;
  private long earlierBytes;
  private volatile boolean flushing;

  Batch(List<Field> fields, Consumer<Batch> whenFull) {
    this.columns = fields.stream().map(ColumnBuffer::new).toArray(ColumnBuffer[]::new);
    this.variable =
        Arrays.stream(columns).filter(ColumnBuffer::isVariable).toArray(ColumnBuffer[]::new);
    this.fixedWidth = Arrays.stream(columns).mapToInt(ColumnBuffer::fixedWidth).sum();
    this.whenFull = whenFull;
  }

  /** The buffer of the field at this index, which is the same throughout. */
  public ColumnBuffer column(int index) {
    return columns[index];
  }

  public int width() {
    return columns.length;
  }

  /** Follows one value in every column. Waits if the engine is behind, and throws to end a read. */
  public void endRow() {
    rows++;
    long size = (long) rows * fixedWidth;
    for (ColumnBuffer column : variable) {
      size += column.byteCount();
    }
    bytes = size;
    if (rows == MAX_ROWS || size >= MAX_BYTES) {
      flush();
    }
  }

  /** The size of all rows so far. */
  public long totalBytes() {
    return earlierBytes + bytes;
  }

  /** Whether its rows are being passed on, which waits for the engine. Any thread may call this. */
  public boolean isFlushing() {
    return flushing;
  }

  void flush() {
    if (rows > 0) {
      flushing = true;
      try {
        whenFull.accept(this);
      } finally {
        flushing = false;
      }
      for (ColumnBuffer column : columns) {
        column.clear();
      }
      earlierBytes += bytes;
      bytes = 0;
      rows = 0;
    }
  }

  int rows() {
    return rows;
  }

  ArrowRecordBatch toArrow(BufferAllocator allocator) {
    List<ArrowFieldNode> nodes = new ArrayList<>();
    List<ArrowBuf> buffers = new ArrayList<>();
    try {
      for (ColumnBuffer column : columns) {
        nodes.add(new ArrowFieldNode(rows, column.nulls()));
        column.copyTo(buffers, allocator);
      }
      return new ArrowRecordBatch(rows, nodes, buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
  }
}
