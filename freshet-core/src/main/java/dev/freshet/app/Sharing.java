package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Clearance;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.registry.Accounts;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Right;
import dev.freshet.registry.User;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Grants. Whoever manages a folder may share it; only an admin shares a connection. */
public final class Sharing {
  /** A grant that was made, and why it does not yet hold in full, if it does not. */
  public record Granted(@JsonUnwrapped Grant grant, @Nullable String notice) {}

  private final Freshet freshet;
  private final Accounts accounts;

  public Sharing(Freshet freshet) {
    this.freshet = freshet;
    this.accounts = freshet.registry().accounts();
  }

  /** The caller's own grants, and those on the folders that they manage. */
  public List<Grant> list() {
    Clearance clearance = freshet.guard().clearance();
    return accounts.grants().stream()
        .filter(
            grant ->
                clearance.user().isAdmin()
                    || Names.same(grant.user(), clearance.user().name())
                    || (grant.right() != Right.USE && clearance.may(Right.MANAGE, grant.on())))
        .toList();
  }

  /** Those of {@link #list} that hold for a folder, its ancestors' too. */
  public List<Grant> on(String folder) {
    Definitions defined = freshet.definitions();
    String name = freshet.guard().folder(folder, Right.READ);
    return list().stream()
        .filter(grant -> grant.right() != Right.USE && defined.isWithin(name, grant.on()))
        .toList();
  }

  /** Takes the place of the user's other grant on the same thing. */
  public Granted grant(String user, Right right, String on) {
    return freshet
        .registry()
        .transaction(
            () -> {
              String target = target(on, right == Right.USE);
              User holder = new Users(freshet).find(user);
              Grant grant = new Grant(holder.name(), right, target);
              accounts.grant(grant);
              record(freshet, "granted", grant);
              return new Granted(
                  grant,
                  holder.role().allows(right)
                      ? null
                      : "The role of %s is %s, which may not %s. The grant holds only as far as the role allows"
                          .formatted(holder.name(), holder.role(), right));
            });
  }

  public Grant revoke(String user, String on, boolean connection) {
    return freshet
        .registry()
        .transaction(
            () -> {
              String target = target(on, connection);
              Grant grant =
                  accounts.grantsOf(new Users(freshet).find(user)).stream()
                      .filter(
                          held ->
                              (held.right() == Right.USE) == connection
                                  && Names.same(held.on(), target))
                      .findFirst()
                      .orElseThrow(
                          () ->
                              new NotFoundException(
                                  "%s has no grant on %s itself. See who has what: freshet user list"
                                      .formatted(user, target)));
              accounts.revoke(grant);
              record(freshet, "revoked", grant);
              return grant;
            });
  }

  /**
   * Why a view or a copy must not be updated: its author may still read it, but no longer what it
   * is computed from.
   */
  static Function<DatasetName, Optional<String>> lapses(Freshet freshet, Definitions defined) {
    Map<DatasetName, User> authors = freshet.registry().accounts().authors();

    return name -> {
      User author = authors.get(name);
      if (author == null) {
        return Optional.empty();
      }
      Guard guard = new Guard(freshet, author, defined);
      Clearance clearance = guard.clearance();
      return guard
          .upstream(name)
          .filter(input -> clearance.mayRead(name) && !clearance.mayRead(input))
          .findFirst()
          .map(
              input ->
                  "its author, %s, may no longer read %s. Grant that again, or revoke their grant on %s too"
                      .formatted(author.name(), input, name.folder()));
    };
  }

  static void record(Freshet freshet, String action, Grant grant) {
    freshet
        .registry()
        .journal()
        .record(freshet.caller(), action, "user", grant.user(), grant.right() + " " + grant.on());
  }

  private String target(String name, boolean connection) {
    Guard guard = freshet.guard();
    if (connection) {
      guard.requireAdmin("share connections");
      return guard.connection(name);
    }
    if (guard.visible().findDataset(name).isPresent()) {
      throw new UsageException(
          "Grants are on folders and projects. Name the folder: "
              + DatasetName.parse(name).folder());
    }
    return guard.folder(name, Right.MANAGE);
  }
}
