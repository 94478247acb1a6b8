package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.testing.ServedCase;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Through Iceberg's own client. */
class IcebergCatalogTest extends ServedCase {
  private static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");

  @Test
  void aClientReadsWhatItsUserWasGranted() throws IOException {
    define(
        """
        hidden.orders: {connection: db, table: orders}
        'sales.Odd / Name+': {connection: db, table: orders}
        sales.unloaded: {connection: db, table: orders}
        """);
    update("hidden", "sales.odd / name+");
    served.user("analyst", "viewer", "read sales");
    try (RESTCatalog catalog = connect(cli.ok("token", "create", "analyst").out().strip())) {
      assertThat(catalog.listNamespaces()).containsExactly(Namespace.of("sales"));
      assertThat(catalog.listTables(Namespace.of("sales")))
          .extracting(TableIdentifier::name)
          .containsExactly("odd / name+", "orders", "totals");
      assertThat(catalog.tableExists(TableIdentifier.of("sales", "odd / name+"))).isTrue();
      Table orders = catalog.loadTable(ORDERS);
      assertThat(orders.schema().columns())
          .extracting(Types.NestedField::name)
          .containsExactly("id", "country", "total");
      assertThat(orders.location())
          .isEqualTo(cli.json("show", "sales.orders").get("location").asText());
      assertThat(orders.newScan().planFiles())
          .singleElement()
          .matches(task -> task.file().recordCount() == 3);

      db.execute("insert into orders values (4, 'Peru', 5)");
      update("sales.orders");
      orders.refresh();
      assertThat(orders.currentSnapshot().summary()).containsEntry("total-records", "4");

      assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of("hidden", "orders")))
          .isInstanceOf(NoSuchTableException.class);
      assertThatThrownBy(() -> catalog.listTables(Namespace.of("hidden")))
          .isInstanceOf(NoSuchNamespaceException.class);
      assertThat(catalog.namespaceExists(Namespace.of("hidden"))).isFalse();
    }
    assertThatThrownBy(() -> connect("wrong")).isInstanceOf(NotAuthorizedException.class);
  }

  @Test
  void plusInPathMeansSpaceOrPlusWhicheverExists() {
    define(
        """
        'sales.open orders': {connection: db, table: orders}
        'sales.c++ orders': {connection: db, table: orders}
        'sales.a+b': {connection: db, table: orders}
        'sales.x+y': {connection: db, table: orders}
        'sales.x y': {connection: db, table: orders}
        """);
    update("sales");
    String tables = "/iceberg/v1/namespaces/sales/tables/";

    Map.of(
            "open+orders",
            "open orders",
            "c%2B%2B+orders",
            "c++ orders",
            "a+b",
            "a+b",
            "x%20y",
            "x y",
            "x%2By",
            "x+y")
        .forEach(
            (segment, name) ->
                assertThat(admin.get(tables + segment).expect(200).json().at("/metadata/location"))
                    .isEqualTo(cli.json("show", "sales." + name).get("location")));
    admin.get(tables + "open%2Borders").expect(404);
    assertThat(admin.get(tables + "x+y").expect(400).text()).contains("matches both", "%20");
  }

  @Test
  void notEvenAnAdminWrites() {
    assertThat(
            admin
                .send("DELETE", "/iceberg/v1/namespaces/sales/tables/orders", "")
                .expect(403)
                .text())
        .contains("read-only");
    admin.post("/iceberg/v1/namespaces/sales/tables/orders", "{'updates': []}").expect(403);
    assertThat(rows("from sales.orders")).hasSize(3);
  }

  /** An engine reads the warehouse itself. */
  public static final class LocalFiles implements org.apache.iceberg.io.FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String path) {
      return org.apache.iceberg.Files.localInput(path);
    }

    @Override
    public org.apache.iceberg.io.OutputFile newOutputFile(String path) {
      throw new AssertionError(path);
    }

    @Override
    public void deleteFile(String path) {
      throw new AssertionError(path);
    }
  }

  private RESTCatalog connect(String token) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize(
        "freshet",
        Map.of(
            "uri",
            served.url() + "/iceberg",
            "token",
            token,
            "io-impl",
            LocalFiles.class.getName()));
    return catalog;
  }
}
