package dev.freshet.app;

import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Passwords;
import dev.freshet.definition.Names;
import dev.freshet.registry.Accounts;
import dev.freshet.registry.Credentials;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Role;
import dev.freshet.registry.User;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The people who may use a server. Only an admin changes them. */
public final class Users {
  /** A user, and whether they can sign in yet. */
  public record Account(String name, Role role, boolean hasPassword, List<Grant> grants) {}

  /**
   * A user who was added, or whose password was reset.
   *
   * @param link lets them choose a password, once; null if they have one
   */
  public record Invited(String name, Role role, @Nullable String link) {}

  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.@+-]{0,99}");

  private final Freshet freshet;
  private final Accounts accounts;

  public Users(Freshet freshet) {
    this.freshet = freshet;
    this.accounts = freshet.registry().accounts();
  }

  public Account me() {
    return account(freshet.caller());
  }

  public List<Account> list() {
    freshet.guard().requireAdmin("list users");
    return accounts.users().stream().map(this::account).toList();
  }

  public Invited add(String name, Role role, @Nullable String password) {
    freshet.guard().requireAdmin("add users");
    User user = named(name, role);
    String hash = password == null ? null : Passwords.hash(password);
    return freshet
        .registry()
        .transaction(
            () -> {
              create(user, freshet.caller());
              return admit(user, hash);
            });
  }

  /** Ends their sessions. Without a password, they have none until they follow the link. */
  public Invited reset(String name, @Nullable String password) {
    freshet.guard().requireAdmin("reset passwords");
    String hash = password == null ? null : Passwords.hash(password);
    return change(name, "changed", "password", user -> admit(user, hash));
  }

  public Account changeRole(String name, Role role) {
    freshet.guard().requireAdmin("change roles");
    return change(
        name,
        "changed",
        "role " + role,
        user -> {
          User changed = new User(user.name(), role);
          accounts.save(changed);
          requireAnAdminAfter(user);
          return account(changed);
        });
  }

  /** Their datasets stay. */
  public Account remove(String name) {
    freshet.guard().requireAdmin("remove users");
    return change(
        name,
        "removed",
        "",
        user -> {
          Account account = account(user);
          accounts.remove(user);
          requireAnAdminAfter(user);
          return account;
        });
  }

  /** Only an admin is told of similar names. */
  User find(String name) {
    List<String> names =
        freshet.caller().isAdmin() ? accounts.users().stream().map(User::name).toList() : List.of();
    return accounts
        .user(name)
        .orElseThrow(
            () ->
                new NotFoundException(
                    "There is no user \"%s\". %s"
                        .formatted(
                            name,
                            Names.suggest(name, names, "An admin can add one: freshet user add"))));
  }

  static User named(String name, Role role) {
    if (!NAME.matcher(name).matches() || Names.same(name, User.OWNER.name())) {
      throw new UsageException(
          "A user's name has up to 100 letters, digits and _ . @ + -, and is not \"cli\"");
    }
    return new User(name, role);
  }

  void create(User user, User by) {
    if (accounts.user(user.name()).isPresent()) {
      throw new UsageException(
          "There is a user \"" + user.name() + "\" already. Choose another name");
    }
    accounts.save(user);
    freshet.registry().journal().record(by, "added", "user", user.name(), "role " + user.role());
  }

  /** Sets or clears a password, and voids all that the last one gave. */
  Invited admit(User user, @Nullable String hash) {
    Credentials credentials = freshet.registry().credentials();
    accounts.savePasswordHash(user, hash);
    credentials.revokeAll(Credentials.Kind.SESSION, user);
    credentials.revokeAll(Credentials.Kind.INVITATION, user);
    return new Invited(
        user.name(),
        user.role(),
        hash == null ? SignIn.link(freshet, Credentials.Kind.INVITATION, user) : null);
  }

  private <T> T change(String name, String action, String detail, Function<User, T> change) {
    return freshet
        .registry()
        .transaction(
            () -> {
              User user = find(name);
              freshet
                  .registry()
                  .journal()
                  .record(freshet.caller(), action, "user", user.name(), detail);
              return change.apply(user);
            });
  }

  /** The command line can always make another. */
  private void requireAnAdminAfter(User changed) {
    if (!freshet.caller().equals(User.OWNER)
        && accounts.users().stream().noneMatch(User::isAdmin)) {
      throw new UsageException(changed.name() + " is the only admin. Make another one first");
    }
  }

  private Account account(User user) {
    return new Account(
        user.name(),
        user.role(),
        accounts.passwordHash(user.name()).isPresent(),
        accounts.grantsOf(user));
  }
}
