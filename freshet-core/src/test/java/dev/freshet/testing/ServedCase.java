package dev.freshet.testing;

import dev.freshet.http.Limits;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A server whose home has sales.orders, loaded from SQLite, and the view sales.totals on it. */
public abstract class ServedCase extends SqliteCase {
  protected Served served;
  protected Served.Client admin;

  protected Limits limits() {
    return Limits.DEFAULT;
  }

  @BeforeEach
  protected final void serve() {
    db.execute(
        """
        create table orders (id integer primary key, country text, total integer);
        insert into orders values (1, 'Brazil', 10), (2, 'Kenya', 20), (3, 'Kenya', 30)
        """);
    define(
        """
        sales.orders: {connection: db, table: orders, search: true}
        sales.totals: {view: 'select country, sum(total) as total from sales.orders group by all'}
        """);
    update("sales");
    served = new Served(cli, limits(), null);
    admin = served.user("root", "admin");
  }

  @AfterEach
  protected final void stop() {
    served.close();
  }
}
