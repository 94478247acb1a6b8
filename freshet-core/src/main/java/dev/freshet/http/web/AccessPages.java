package dev.freshet.http.web;

import dev.freshet.app.Audit;
import dev.freshet.app.ConnectInfo;
import dev.freshet.app.Connections;
import dev.freshet.app.Folders;
import dev.freshet.app.Sharing;
import dev.freshet.app.Tokens;
import dev.freshet.app.Users;
import dev.freshet.definition.Period;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Journal;
import dev.freshet.registry.Right;
import dev.freshet.registry.Role;
import gg.jte.models.runtime.JteModel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users, grants and tokens. */
final class AccessPages {
  private record Chosen(Role role) {}

  private record Issuing(String user, @Nullable String label, @Nullable Period expiresIn) {}

  private static final int CHANGES = 50;

  private AccessPages() {}

  static void addTo(Router routes) {
    routes.get(
        "/users",
        visit ->
            tab(
                visit,
                "/users",
                Visit.HTML.accessUsers(
                    users(visit).list(),
                    new Folders(visit.freshet()).list(),
                    new Connections(visit.freshet()).list())));
    routes.post(
        "/users",
        visit ->
            visit.fragment(
                Visit.HTML.accessInvited(
                    users(visit)
                        .add(visit.required("name", "the user a name"), role(visit), null))));
    routes.post(
        "/users/{name}/reset",
        visit -> visit.fragment(Visit.HTML.accessInvited(users(visit).reset(visit.name(), null))));
    routes.post(
        "/users/{name}/role",
        visit ->
            visit.go(
                visit.back(),
                "The role of %s is now %s."
                    .formatted(
                        visit.name(), users(visit).changeRole(visit.name(), role(visit)).role())));
    routes.post(
        "/users/{name}/remove",
        visit ->
            visit.go(visit.back(), "Removed " + users(visit).remove(visit.name()).name() + "."));

    routes.post(
        "/grants",
        visit -> {
          Grant grant = visit.bind(Grant.class, "user", "right", "on");
          Sharing.Granted granted =
              new Sharing(visit.freshet()).grant(grant.user(), grant.right(), grant.on());
          visit.go(
              visit.back(),
              "Granted %s %s on %s. %s"
                  .formatted(
                      granted.grant().user(),
                      grant.right(),
                      granted.grant().on(),
                      Show.text(granted.notice())));
        });
    routes.post(
        "/grants/revoke",
        visit -> {
          Grant grant = visit.bind(Grant.class, "user", "right", "on");
          new Sharing(visit.freshet()).revoke(grant.user(), grant.on(), grant.right() == Right.USE);
          visit.go(visit.back(), "The grant is revoked.");
        });

    routes.get(
        "/tokens",
        visit ->
            tab(
                visit,
                "/tokens",
                Visit.HTML.accessTokens(
                    tokens(visit).list(),
                    users(visit).list().stream().map(Users.Account::name).toList())));
    routes.post(
        "/tokens",
        visit -> {
          Issuing asked = visit.bind(Issuing.class, "user", "label", "expires_in");
          visit.fragment(
              Visit.HTML.accessToken(
                  tokens(visit).create(asked.user(), asked.label(), asked.expiresIn())));
        });
    routes.post(
        "/tokens/{id}/revoke",
        visit -> {
          tokens(visit).revoke(visit.call().id());
          visit.go(visit.back(), "The token is revoked.");
        });

    routes.get(
        "/audit",
        visit -> {
          List<Journal.Entry> changes =
              new Audit(visit.freshet()).latest(CHANGES, visit.number("before"));
          tab(
              visit,
              "/audit",
              Visit.HTML.accessAudit(
                  changes,
                  changes.size() < CHANGES
                      ? null
                      : To.of("/audit", "before", changes.get(CHANGES - 1).id())));
        });
    routes.get(
        "/account",
        visit -> {
          Users.Account me = users(visit).me();
          visit.page(
              Section.NONE,
              "Your account",
              Visit.HTML.accessAccount(
                  me,
                  visit.checked("changed"),
                  tokens(visit).list().stream()
                      .filter(token -> token.user().equals(me.name()))
                      .toList(),
                  Stream.of(ConnectInfo.Reader.values())
                      .map(engine -> ConnectInfo.of(visit.freshet(), engine))
                      .toList()));
        });
  }

  /** The card with the grants that hold for a folder or project. */
  static JteModel of(Visit visit, Folders.Info folder) {
    return Visit.HTML.accessGrants(
        folder,
        new Sharing(visit.freshet()).on(folder.name()),
        visit.user().isAdmin() ? users(visit).list() : List.of());
  }

  private static void tab(Visit visit, String tab, JteModel body) {
    visit.page(Section.ACCESS, "Users", Visit.HTML.accessFrame(tab, body));
  }

  private static Role role(Visit visit) {
    return visit.bind(Chosen.class, "role").role();
  }

  private static Users users(Visit visit) {
    return new Users(visit.freshet());
  }

  private static Tokens tokens(Visit visit) {
    return new Tokens(visit.freshet());
  }
}
