package dev.freshet.registry;

import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Schedule;
import dev.freshet.definition.Scheduled;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** How far each schedule has come. */
public final class ScheduleStates {
  /**
   * One schedule's state.
   *
   * @param since when it got its present timing
   * @param settled no firing up to this moment is owed
   * @param fired how often it has fired with this timing
   * @param resumed when it was last paused or resumed, or the epoch
   */
  public record State(Instant since, Instant settled, int fired, boolean paused, Instant resumed) {
    public static State fresh(Instant now) {
      return new State(now.truncatedTo(ChronoUnit.SECONDS), now, 0, false, Instant.EPOCH);
    }

    public State afterFiring(Instant now) {
      return new State(since, now.truncatedTo(ChronoUnit.MILLIS), fired + 1, paused, resumed);
    }
  }

  private static final String STATES =
      "select since, settled, fired, paused, key, resumed from schedules";

  private final Database database;
  private final Runnable announce;

  /** {@code announce} makes every server read the states again. */
  ScheduleStates(Database database, Runnable announce) {
    this.database = database;
    this.announce = announce;
  }

  /** By {@link Scheduled#key}. */
  public Map<String, State> all() {
    return database.query(STATES, row -> Map.entry(row.getString(5), read(row))).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Empty if it has been removed, or given another timing. */
  public Optional<State> of(Scheduled scheduled) {
    return database
        .query(
            STATES + " where key = ? and timing = ?",
            ScheduleStates::read,
            scheduled.key(),
            timing(scheduled))
        .stream()
        .findFirst();
  }

  /** Advances a schedule, unless something else has changed its state since it was read. */
  public boolean replace(Scheduled scheduled, State read, State next) {
    return database.transaction(
        () -> {
          if (!of(scheduled).equals(Optional.of(read))) {
            return false;
          }
          database.execute(
              "update schedules set settled = ?, fired = ? where key = ?",
              next.settled().toEpochMilli(),
              next.fired(),
              scheduled.key());
          return true;
        });
  }

  /**
   * Reverts the firing that followed {@code before}, unless the schedule was paused or changed
   * since.
   */
  public void revertFiring(Scheduled scheduled, State before) {
    database.atomically(
        () ->
            of(scheduled)
                .filter(
                    state ->
                        state.fired() == before.fired() + 1
                            && !state.paused()
                            && state.resumed().equals(before.resumed()))
                .ifPresent(
                    state -> {
                      replace(scheduled, state, before);
                      announce.run();
                    }));
  }

  /** Sets the times that are later than {@code limit} to {@code now}. */
  void clampTimes(Instant limit, Instant now) {
    if (database
        .query("select 1 from schedules where settled > ? limit 1", _ -> true, limit.toEpochMilli())
        .isEmpty()) {
      return;
    }
    database.atomically(
        () -> {
          database.execute(
              "update schedules set since = min(since, ?), settled = ?, resumed = min(resumed, ?)"
                  + " where settled > ?",
              State.fresh(now).since().toEpochMilli(),
              now.toEpochMilli(),
              now.toEpochMilli(),
              limit.toEpochMilli());
          announce.run();
        });
  }

  /** What falls due during a pause is not owed after it. */
  public void setPaused(List<Scheduled> schedules, boolean paused, Instant now) {
    database.atomically(
        () -> {
          schedules.forEach(
              it ->
                  database.execute(
                      "update schedules set paused = ?, settled = max(settled, ?), resumed = ?"
                          + " where key = ? and paused <> ?",
                      paused,
                      now.toEpochMilli(),
                      now.toEpochMilli(),
                      it.key(),
                      paused));
          announce.run();
        });
  }

  /** Starts the schedules that are new or have a new timing, and forgets those that have gone. */
  void follow(Definitions previous, Definitions definitions, Instant now) {
    List<Scheduled> all = Scheduled.in(definitions);
    transferStates(Scheduled.in(previous), all);
    database.execute(
        "delete from schedules where key not in (select value from json_each(?))",
        Json.write(all.stream().map(Scheduled::key).toList()));
    State fresh = State.fresh(now);
    all.forEach(
        it ->
            database.execute(
                """
                insert into schedules values (?, ?, ?, ?, 0, false, 0) on conflict do update
                set timing = excluded.timing, since = excluded.since, settled = excluded.settled, fired = 0
                where timing <> excluded.timing
                """,
                it.key(),
                timing(it),
                fresh.since().toEpochMilli(),
                fresh.settled().toEpochMilli()));
  }

  /**
   * Moves each state to the schedule in {@code next} that has the same owner and fires at the same
   * times, if that one has only been renamed or has its timing written differently.
   */
  private void transferStates(List<Scheduled> previous, List<Scheduled> next) {
    Map<String, Scheduled> unmatched = new LinkedHashMap<>();
    previous.forEach(scheduled -> unmatched.put(scheduled.key(), scheduled));
    List<Scheduled> added = new ArrayList<>();
    for (Scheduled scheduled : next) {
      Scheduled before = unmatched.remove(scheduled.key());
      if (before == null) {
        added.add(scheduled);
      } else if (!before.equals(scheduled)
          && before.schedule().hasSameTiming(scheduled.schedule())) {
        transferState(before, scheduled);
      }
    }
    for (Scheduled scheduled : added) {
      unmatched.values().stream()
          .filter(
              removed ->
                  removed.hasSameOwner(scheduled)
                      && removed.schedule().hasSameTiming(scheduled.schedule()))
          .findFirst()
          .ifPresent(
              removed -> {
                unmatched.remove(removed.key());
                transferState(removed, scheduled);
              });
    }
  }

  private void transferState(Scheduled from, Scheduled to) {
    database.execute(
        "update schedules set key = ?, timing = ? where key = ?", to.key(), timing(to), from.key());
  }

  private static String timing(Scheduled scheduled) {
    Schedule it = scheduled.schedule();
    return Json.write(
        new Schedule(
            "", null, it.at(), it.every(), it.cron(), it.start(), it.end(), it.runs(), it.zone()));
  }

  private static State read(ResultSet row) throws SQLException {
    return new State(
        Instant.ofEpochMilli(row.getLong(1)),
        Instant.ofEpochMilli(row.getLong(2)),
        row.getInt(3),
        row.getBoolean(4),
        Instant.ofEpochMilli(row.getLong(6)));
  }
}
