package dev.freshet.source.jdbc.mysql;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.lock.Locks;
import dev.freshet.source.SessionOptions;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.Sources;
import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.MariaDbServer;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads a real MariaDB replica while it is current, delayed and stopped. */
class MySqlReplicaTest extends MySqlCliTestBase {
  private static DatabaseServer primaryServer;
  private static DatabaseServer replicaServer;
  private TestDatabase primary;
  private TestDatabase replica;

  @BeforeAll
  static void startServers() throws SQLException {
    Servers.mariadb();
    primaryServer = MariaDbServer.start("server-id=1", "log-bin=binlog", "binlog-format=row");
    replicaServer = MariaDbServer.start("server-id=2", "relay-log=relay", "read-only=1");
    // The log starts with the primary's account, which would replace the replica's password.
    try (Connection connection = primaryServer.connect("mysql");
        Statement statement = connection.createStatement()) {
      statement.execute("reset master");
    }
    try (Connection connection = replicaServer.connect("mysql");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "change master to master_host = '127.0.0.1', master_port = %d, master_user = '%s', master_password = '%s'"
              .formatted(primaryServer.port(), primaryServer.user(), primaryServer.password()));
      statement.execute("start slave");
    }
  }

  @AfterAll
  static void stopServers() {
    Stream.of(replicaServer, primaryServer).filter(Objects::nonNull).forEach(DatabaseServer::close);
  }

  @BeforeEach
  void createTable() {
    primary = TestDatabase.on(primaryServer);
    primary.execute(
        "create table t (id int primary key, updated datetime)", "insert into t values (1, now())");
    replica = TestDatabase.on(replicaServer);
    waitForReplica();
    replica.execute("use " + primary.rows("select database()").getFirst());
  }

  @AfterEach
  void resumeReplication() {
    replica.execute("stop slave", "change master to master_delay = 0", "start slave");
    primary.close();
    replica.close();
  }

  @Test
  void currentReplicaHasNoLagAndDoesNotShowAllTransactions() {
    String url = createReplicaUser("process, slave monitor on *.*");
    until(() -> readSnapshot(url, Snapshot::getReplicaLag).isZero());

    assertThat(readSnapshot(url, Snapshot::oldestTransaction)).isEmpty();
    assertThat(readSnapshot(createReplicaUser("process on *.*"), Snapshot::oldestTransaction))
        .isEmpty();
    assertThat(readSnapshot(primaryServer.url("mysql"), Snapshot::oldestTransaction)).isPresent();
    assertThat(readSnapshot(primaryServer.url("mysql"), Snapshot::getReplicaLag)).isZero();
  }

  @Test
  void scriptReadsRowThatReplicaAppliesHoursLate() {
    String url = createReplicaUser("slave monitor on *.*");
    define(
        "url: '%s'".formatted(url),
        "table: t, incremental: {insert: select * from t where updated >= $(last_update_time)}");
    replica.execute("stop slave", "change master to master_delay = 86400", "start slave");
    primary.execute("set timestamp = unix_timestamp() - 7200", "insert into t values (2, now())");
    until(() -> readSnapshot(url, Snapshot::getReplicaLag).toHours() == 2);
    cli.ok("update", "s.t");
    assertThat(queryRows("select id from s.t")).containsExactly("1");

    replica.execute("stop slave", "change master to master_delay = 0", "start slave");
    waitForReplica();
    cli.ok("update", "s.t");

    assertThat(queryRows("select id from s.t order by id")).containsExactly("1", "2");
  }

  @Test
  void lagOfStoppedReplicaGrowsWithOrWithoutMonitorPrivilege() {
    List<String> urls =
        List.of(createReplicaUser("slave monitor on *.*"), createReplicaUser("usage on *.*"));
    replica.execute("stop slave");

    for (String url : urls) {
      until(() -> readSnapshot(url, Snapshot::getReplicaLag).toSeconds() >= 2);
    }
  }

  @Test
  void truncatedInnoDbStatusIsIncomplete() {
    String writer = "\n---TRANSACTION 4711, ACTIVE 90 sec\n";
    String end = "END OF INNODB MONITOR OUTPUT";

    assertThat(OpenTransactions.parse(writer + end))
        .isEqualTo(new OpenTransactions(Duration.ofSeconds(91), true));
    for (String truncated : List.of("... truncated..." + writer + end, writer)) {
      assertThat(OpenTransactions.parse(truncated))
          .isEqualTo(new OpenTransactions(Duration.ofSeconds(91), false));
    }
  }

  private String createReplicaUser(String grant) {
    String url = createUser(primary, "select on t", grant);
    waitForReplica();
    return url.replace(":" + primaryServer.port() + "/", ":" + replicaServer.port() + "/");
  }

  private void waitForReplica() {
    replica.rows(
        "select master_gtid_wait('%s')"
            .formatted(primary.rows("select @@gtid_binlog_pos").getFirst()));
  }

  private <T> T readSnapshot(String url, Function<Snapshot, T> getter) {
    Sources.Settings settings =
        new Sources.Settings("db", url, null, null, 1, SessionOptions.DEFAULTS, directory);
    try (Source source = Sources.open(settings, new Locks(directory.resolve("locks")));
        Snapshot snapshot = source.snapshot(List.of())) {
      return getter.apply(snapshot);
    }
  }
}
