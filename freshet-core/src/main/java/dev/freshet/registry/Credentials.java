package dev.freshet.registry;

import dev.freshet.definition.Names;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Random secrets that stand for a user. Only their digests are stored. */
public final class Credentials {
  public enum Kind {
    TOKEN,
    SESSION,
    /** Lets a user choose a password, once. */
    INVITATION,
    /** Creates the first admin, and so belongs to nobody. */
    SETUP
  }

  /** An API token, without its secret. */
  public record Token(
      long id, String user, @Nullable String label, Instant created, @Nullable Instant expires) {}

  private static final int SECRET_BYTES = 32;
  private static final String VALID = "digest = ? and kind = ? and coalesce(expires > ?, true)";

  private final Database database;

  Credentials(Database database) {
    this.database = database;
  }

  /** Returns the new secret, which cannot be had again. */
  public String issue(
      Kind kind, @Nullable User user, @Nullable String label, @Nullable Duration lifetime) {
    byte[] random = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(random);
    String secret = (kind == Kind.TOKEN ? "freshet_" : "") + HexFormat.of().formatHex(random);
    long now = System.currentTimeMillis();
    database.atomically(
        () -> {
          database.execute("delete from credentials where expires <= ?", now);
          database.execute(
              "insert into credentials (digest, kind, user, label, created, expires)"
                  + " values (?, ?, ?, ?, ?, ?)",
              DigestUtils.sha256Hex(secret),
              kind.name(),
              user == null ? null : Names.key(user.name()),
              label,
              now,
              lifetime == null ? null : now + lifetime.toMillis());
        });
    return secret;
  }

  /** Empty if the secret is unknown, revoked or expired. */
  public Optional<User> holder(Kind kind, String secret) {
    return find(
        "select name, role from credentials join users on users.id = user where " + VALID,
        Accounts::readUser,
        kind,
        secret);
  }

  public boolean isValid(Kind kind, String secret) {
    return find("select 1 from credentials where " + VALID, row -> true, kind, secret).isPresent();
  }

  private <T> Optional<T> find(String sql, Database.Row<T> row, Kind kind, String secret) {
    return database
        .query(sql, row, DigestUtils.sha256Hex(secret), kind.name(), System.currentTimeMillis())
        .stream()
        .findFirst();
  }

  /** Oldest first. */
  public List<Token> tokens() {
    return database.query(
        "select c.id, name, label, created, expires from credentials c"
            + " join users on users.id = user where kind = ? order by c.id",
        row ->
            new Token(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getObject(5) == null ? null : Instant.ofEpochMilli(row.getLong(5))),
        Kind.TOKEN.name());
  }

  public void revoke(Token token) {
    database.execute("delete from credentials where id = ?", token.id());
  }

  public void revoke(String secret) {
    database.execute("delete from credentials where digest = ?", DigestUtils.sha256Hex(secret));
  }

  public void revokeAll(Kind kind, @Nullable User user) {
    database.execute(
        "delete from credentials where kind = ? and user is ?",
        kind.name(),
        user == null ? null : Names.key(user.name()));
  }
}
