package dev.freshet.source.jdbc.mysql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.result.Result;
import org.mariadb.jdbc.message.server.ColumnDefinitionPacket;

/**
 * What a server sent, which the driver shows only to its subclasses. Its getters will not do: they
 * lose zero dates and invalid ones, and make an object of every string, decimal and date.
 */
final class Packets {
  private static final int VECTOR_TYPE_CODE = 242;
  private static final DataType[] TYPES_BY_CODE;
  private static final VarHandle ROW;
  private static final VarHandle COLUMNS;
  private static final VarHandle TYPE_NAME;
  private static final VarHandle TYPE_FORMAT;

  static {
    try {
      MethodHandles.Lookup result =
          MethodHandles.privateLookupIn(Result.class, MethodHandles.lookup());
      ROW = result.findVarHandle(Result.class, "rowBuf", ReadableByteBuf.class);
      COLUMNS = result.findVarHandle(Result.class, "metadataList", ColumnDecoder[].class);
      MethodHandles.Lookup column =
          MethodHandles.privateLookupIn(ColumnDefinitionPacket.class, MethodHandles.lookup());
      TYPE_NAME = column.findVarHandle(ColumnDefinitionPacket.class, "extTypeName", byte[].class);
      TYPE_FORMAT =
          column.findVarHandle(ColumnDefinitionPacket.class, "extTypeFormat", byte[].class);
      TYPES_BY_CODE =
          (DataType[])
              MethodHandles.privateLookupIn(DataType.class, MethodHandles.lookup())
                  .findStaticVarHandle(DataType.class, "typeMap", DataType[].class)
                  .get();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the MariaDB driver that Freshet was built with", e);
    }
  }

  private Packets() {}

  /**
   * Makes the driver decode MySQL 9's {@code VECTOR} as a BLOB, which has the same wire format. The
   * driver otherwise throws on any result that has such a column.
   */
  static void registerVectorType() {
    TYPES_BY_CODE[VECTOR_TYPE_CODE] = DataType.BLOB;
  }

  static byte[] row(ResultSet result) {
    return ((ReadableByteBuf) ROW.get((Result) result)).buf();
  }

  static ColumnDecoder[] columns(ResultSet result) {
    return (ColumnDecoder[]) COLUMNS.get((Result) result);
  }

  /** MariaDB's name for a type that travels as a string, like {@code uuid}; or empty. */
  static String extendedType(ColumnDecoder column) {
    byte[] name = (byte[]) TYPE_NAME.get((ColumnDefinitionPacket) column);
    name = name == null ? (byte[]) TYPE_FORMAT.get((ColumnDefinitionPacket) column) : name;
    return name == null ? "" : new String(name, StandardCharsets.US_ASCII);
  }
}
