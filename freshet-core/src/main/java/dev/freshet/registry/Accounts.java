package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Users, their grants, and the views that they wrote. It checks nothing. */
public final class Accounts {
  private static final String GRANTS =
      "select u.name, g.level, g.target from grants g join users u on u.id = g.user ";

  private final Database database;

  Accounts(Database database) {
    this.database = database;
  }

  /** In order of name. */
  public List<User> users() {
    return database.query("select name, role from users order by id", Accounts::readUser);
  }

  public Optional<User> user(String name) {
    return database
        .query("select name, role from users where id = ?", Accounts::readUser, Names.key(name))
        .stream()
        .findFirst();
  }

  /** Adds a user, or changes the role of one. */
  public void save(User user) {
    database.execute(
        "insert into users (id, name, role) values (?, ?, ?)"
            + " on conflict do update set role = excluded.role",
        Names.key(user.name()),
        user.name(),
        user.role().name());
  }

  /** Their grants and credentials go too. */
  public void remove(User user) {
    database.execute("delete from users where id = ?", Names.key(user.name()));
  }

  public Optional<String> passwordHash(String user) {
    return database
        .query(
            "select password from users where id = ? and password is not null",
            row -> row.getString(1),
            Names.key(user))
        .stream()
        .findFirst();
  }

  public void savePasswordHash(User user, @Nullable String hash) {
    database.execute("update users set password = ? where id = ?", hash, Names.key(user.name()));
  }

  public List<Grant> grants() {
    return database.query(GRANTS + "order by g.user, g.id", Accounts::readGrant);
  }

  public List<Grant> grantsOf(User user) {
    return database.query(
        GRANTS + "where g.user = ? order by g.id", Accounts::readGrant, Names.key(user.name()));
  }

  /** Takes the place of the user's other grant on the same thing. */
  public void grant(Grant grant) {
    database.execute(
        "replace into grants values (?, ?, ?, ?)",
        Names.key(grant.user()),
        id(grant),
        grant.on(),
        grant.right().name());
  }

  public void revoke(Grant grant) {
    database.execute(
        "delete from grants where user = ? and id = ?", Names.key(grant.user()), id(grant));
  }

  /** Who last chose what each view or copy reads, where that was not an admin. */
  public Map<DatasetName, User> authors() {
    return database
        .query(
            "select name, role, dataset from authors join users on id = user",
            row -> Map.entry(DatasetName.parse(row.getString(3)), readUser(row)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public void saveAuthor(DatasetName dataset, User author) {
    forgetAuthor(dataset);
    if (!author.isAdmin()) {
      database.execute(
          "insert into authors values (?, ?)", dataset.key(), Names.key(author.name()));
    }
  }

  public void forgetAuthor(DatasetName dataset) {
    database.execute("delete from authors where dataset = ?", dataset.key());
  }

  private static String id(Grant grant) {
    return (grant.right() == Right.USE ? "connection " : "folder ") + Names.key(grant.on());
  }

  static User readUser(ResultSet row) throws SQLException {
    return new User(row.getString(1), Role.valueOf(row.getString(2)));
  }

  private static Grant readGrant(ResultSet row) throws SQLException {
    return new Grant(row.getString(1), Right.valueOf(row.getString(2)), row.getString(3));
  }
}
