package dev.freshet.registry;

import dev.freshet.FreshetException;
import dev.freshet.lock.Locks;
import java.util.List;

/** The registry's tables. A migration's number is its place in the list: add, but never edit. */
final class Migrations {
  private static final List<String> ALL =
      List.of(
          """
          create table definitions (
            kind text not null, name text not null, body text not null,
            primary key (kind, name));
          create table secrets (name text primary key, sealed blob not null);
          create table discoveries (connection text primary key, body text not null);
          create table runs (
            id integer primary key autoincrement, request text not null, origin text not null,
            state text not null, started integer not null, finished integer);
          create table results (
            run integer not null references runs on delete cascade, dataset text not null,
            finished integer not null, report text not null,
            primary key (run, dataset));
          create table last_results (
            dataset text not null, successful integer not null, run integer not null,
            finished integer not null, report text not null,
            primary key (dataset, successful))
          """,
          """
          create table revision (number integer not null);
          insert into revision values (random())
          """,
          """
          alter table runs add asked text not null default '[]';
          alter table runs add recipe text;
          alter table runs add cancelled_by text;
          create index runs_by_state on runs (state);
          create index results_by_dataset on results (dataset, run);
          create table run_lines (
            run integer not null references runs on delete cascade, time integer not null,
            dataset text, text text not null);
          create index run_lines_by_run on run_lines (run)
          """,
          """
          create table users (id text primary key, name text not null, role text not null,
            password text);
          create table grants (user text not null references users on delete cascade,
            id text not null, target text not null, level text not null, primary key (user, id));
          create table authors (dataset text primary key,
            user text not null references users on delete cascade);
          create table credentials (id integer primary key autoincrement,
            digest text not null unique, kind text not null,
            user text references users on delete cascade, label text, created integer not null,
            expires integer);
          create table journal (id integer primary key, time integer not null, who text not null,
            action text not null, kind text not null, name text not null, detail text not null);
          create table address (url text not null)
          """,
          """
          create table schedules (
            key text primary key, timing text not null, since integer not null,
            settled integer not null, fired integer not null, paused integer not null);
          create table troubles (
            dataset text primary key, failed integer not null, stale integer not null);
          create table outbox (
            id integer primary key autoincrement, recipient text not null, notice text not null,
            tries integer not null default 0, next_try integer not null default 0, problem text)
          """,
          """
          create table charts (project text not null, name text not null, body text not null,
            primary key (project, name))
          """,
          """
          alter table runs add waits text not null default '{}';
          alter table last_results add updated integer not null default 0;
          alter table last_results add replica_lag integer not null default 0;
          update last_results set updated = finished;
          alter table schedules add resumed integer not null default 0
          """);

  private Migrations() {}

  static int count() {
    return ALL.size();
  }

  static void apply(Database database, Home home) {
    if (version(database, home) == ALL.size()) {
      return;
    }
    try (Locks.Lock lock = home.locks().acquire("migration", () -> {})) {
      database.execute("pragma journal_mode = wal");
      database.atomically(
          () -> {
            for (String migration : ALL.subList(version(database, home), ALL.size())) {
              List.of(migration.split(";")).forEach(database::execute);
            }
            database.execute("pragma user_version = " + ALL.size());
          });
    }
  }

  private static int version(Database database, Home home) {
    int version = database.query("pragma user_version", row -> row.getInt(1)).get(0);
    if (version > ALL.size()) {
      throw new FreshetException(
          "Cannot open the home %s: a newer Freshet has changed its registry. Use that one"
              .formatted(home.directory()));
    }
    return version;
  }
}
