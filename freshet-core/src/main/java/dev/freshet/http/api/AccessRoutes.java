package dev.freshet.http.api;

import static io.javalin.http.HandlerType.PATCH;

import dev.freshet.app.Audit;
import dev.freshet.app.Sharing;
import dev.freshet.app.Tokens;
import dev.freshet.app.Users;
import dev.freshet.definition.Period;
import dev.freshet.http.Call;
import dev.freshet.http.Inputs;
import dev.freshet.registry.Credentials;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Journal;
import dev.freshet.registry.Role;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Users, grants and tokens. */
final class AccessRoutes {
  record Adding(String name, Role role, @Nullable String password) {}

  record Changing(Role role) {}

  record Resetting(@Nullable String password) {}

  record Revoking(String user, String on, boolean connection) {}

  record Issuing(@Nullable String user, @Nullable String label, @Nullable Period expiresIn) {}

  private AccessRoutes() {}

  static void addTo(Routes routes) {
    routes.get(
        "/me", "Who you are, and your grants", Users.Account.class, call -> users(call).me());
    routes.list("/users", "List users", Users.Account.class, call -> users(call).list());
    routes.post(
        "/users",
        "Add a user. With no password, answers a link to choose one",
        Adding.class,
        Users.Invited.class,
        (call, asked) -> users(call).add(asked.name(), asked.role(), asked.password()));
    routes.on(
        PATCH,
        "/users/{name}",
        "Change a user's role",
        Routes.None.class,
        Changing.class,
        Users.Account.class,
        (call, none) ->
            users(call).changeRole(call.name(), Inputs.bind(call.json(), Changing.class).role()));
    routes.post(
        "/users/{name}/reset",
        "Set or void a user's password, and end their sessions",
        Resetting.class,
        Users.Invited.class,
        (call, asked) -> users(call).reset(call.name(), asked.password()));
    routes.delete(
        "/users/{name}",
        "Remove a user",
        Routes.None.class,
        Users.Account.class,
        (call, none) -> users(call).remove(call.name()));
    routes.list(
        "/grants",
        "List your grants, and those on what you manage",
        Grant.class,
        call -> new Sharing(call.freshet()).list());
    routes.post(
        "/grants",
        "Grant a right on a folder or project, or the use of a connection",
        Grant.class,
        Sharing.Granted.class,
        (call, grant) ->
            new Sharing(call.freshet()).grant(grant.user(), grant.right(), grant.on()));
    routes.delete(
        "/grants",
        "Revoke a grant",
        Revoking.class,
        Grant.class,
        (call, asked) ->
            new Sharing(call.freshet()).revoke(asked.user(), asked.on(), asked.connection()));
    routes.list(
        "/tokens",
        "List your tokens; for an admin, all",
        Credentials.Token.class,
        call -> new Tokens(call.freshet()).list());
    routes.post(
        "/tokens",
        "Create a token, which is shown only this once",
        Issuing.class,
        Tokens.Created.class,
        (call, asked) ->
            new Tokens(call.freshet())
                .create(
                    Objects.requireNonNullElse(asked.user(), call.freshet().caller().name()),
                    asked.label(),
                    asked.expiresIn()));
    routes.delete(
        "/tokens/{id}",
        "Revoke a token",
        Routes.None.class,
        Credentials.Token.class,
        (call, none) -> new Tokens(call.freshet()).revoke(call.id()));
    routes.log(
        "/audit",
        "Who changed which definition or access, newest first",
        Journal.Entry.class,
        Journal.Entry::id,
        (call, page) -> new Audit(call.freshet()).latest(page.size(), page.before()));
  }

  private static Users users(Call call) {
    return new Users(call.freshet());
  }
}
