package dev.freshet.app;

import dev.freshet.BusyException;
import dev.freshet.DeniedException;
import dev.freshet.access.Passwords;
import dev.freshet.access.Throttle;
import dev.freshet.definition.Names;
import dev.freshet.registry.Accounts;
import dev.freshet.registry.Credentials;
import dev.freshet.registry.Credentials.Kind;
import dev.freshet.registry.Registry;
import dev.freshet.registry.Role;
import dev.freshet.registry.User;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tells who is asking. A server keeps one, which counts the wrong passwords. */
public final class SignIn {
  public static final String WELCOME_PATH = "/welcome";
  public static final Duration SESSION_LIFETIME = Duration.ofDays(14);

  private static final Duration LINK_LIFETIME = Duration.ofDays(7);

  private final Freshet freshet;
  private final Accounts accounts;
  private final Credentials credentials;
  private final Throttle byName = new Throttle(5);
  private final Throttle byAddress = new Throttle(30);

  public SignIn(Freshet freshet) {
    this.freshet = freshet;
    this.accounts = freshet.registry().accounts();
    this.credentials = freshet.registry().credentials();
  }

  /** The home as the holder of a token may use it. */
  public Optional<Freshet> byToken(String token) {
    return credentials.holder(Kind.TOKEN, token).map(freshet::as);
  }

  public Optional<Freshet> bySession(String session) {
    return credentials.holder(Kind.SESSION, session).map(freshet::as);
  }

  /** Returns a new session. */
  public String withPassword(String name, String password, String address) {
    return session(checked(name, password, address, "That name and password do not match"));
  }

  /** Ends all of the user's sessions, and returns a new one. */
  public String changePassword(User user, String old, String password, String address) {
    checked(user.name(), old, address, "The current password is wrong");
    String hash = Passwords.hash(password);
    return freshet.registry().transaction(() -> choose(user, hash));
  }

  public void signOut(String session) {
    credentials.revoke(session);
  }

  /** Notes where the server is. While there is no admin, returns a link that creates one. */
  public Optional<String> open(String url) {
    freshet.registry().address().save(url);
    return needsAdmin() ? Optional.of(link(freshet, Kind.SETUP, null)) : Optional.empty();
  }

  public boolean needsAdmin() {
    return accounts.users().stream().noneMatch(User::isAdmin);
  }

  /** Whom a link is for; empty if it creates the admin. Fails if it is no longer good. */
  public Optional<User> invited(String key) {
    Optional<User> user = credentials.holder(Kind.INVITATION, key);
    if (user.isEmpty() && !(credentials.isValid(Kind.SETUP, key) && needsAdmin())) {
      throw new DeniedException(
          "This link has been used, or has expired. Ask an admin for a new one");
    }
    return user;
  }

  /** Uses up a link, and returns a new session. Only the first admin chooses a name. */
  public String accept(String key, String name, String password) {
    invited(key);
    String hash = Passwords.hash(password);
    return freshet
        .registry()
        .transaction(() -> choose(invited(key).orElseGet(() -> firstAdmin(name)), hash));
  }

  static String link(Freshet freshet, Kind kind, @Nullable User user) {
    Registry registry = freshet.registry();
    return registry.address().url()
        + WELCOME_PATH
        + "?key="
        + registry.credentials().issue(kind, user, null, LINK_LIFETIME);
  }

  private User firstAdmin(String name) {
    User admin = Users.named(name, Role.ADMIN);
    new Users(freshet).create(admin, admin);
    credentials.revokeAll(Kind.SETUP, null);
    return admin;
  }

  private String choose(User user, String hash) {
    new Users(freshet).admit(user, hash);
    freshet.registry().journal().record(user, "changed", "user", user.name(), "password");
    return session(user);
  }

  private User checked(String name, String password, String address, String refusal) {
    String key = StringUtils.left(Names.key(name), 200);
    if (!byAddress.admits(address) || !byName.admits(key)) {
      throw new BusyException("There were too many wrong passwords. Wait a minute, and try again");
    }
    if (!Passwords.matches(password, accounts.passwordHash(name))) {
      throw new DeniedException(refusal);
    }
    byAddress.forgive(address);
    byName.forgive(key);
    return accounts.user(name).orElseThrow(() -> new DeniedException(refusal));
  }

  private String session(User user) {
    return credentials.issue(Kind.SESSION, user, null, SESSION_LIFETIME);
  }
}
