package dev.freshet.http.web;

import dev.freshet.UsageException;
import dev.freshet.app.SignIn;
import dev.freshet.http.Gate;

/** Signing in and out, and the links at which users choose a password. */
final class SignInPages {
  private SignInPages() {}

  static void addTo(Router routes) {
    routes.get(
        Gate.SIGN_IN_PATH,
        visit ->
            visit.barePage(
                "Sign in",
                Visit.HTML.accessSignIn(
                    To.local(visit.text("next")), visit.site().signIn().needsAdmin())));
    routes.post(
        Gate.SIGN_IN_PATH,
        visit -> {
          keep(
              visit,
              visit
                  .site()
                  .signIn()
                  .withPassword(
                      visit.text("name").strip(), visit.text("password"), address(visit)));
          visit.go(To.local(visit.text("next")));
        });
    routes.get(
        SignIn.WELCOME_PATH,
        visit ->
            visit.barePage(
                "Welcome",
                Visit.HTML.accessWelcome(
                    visit.text("key"),
                    visit.site().signIn().invited(visit.text("key")).orElse(null))));
    routes.post(
        SignIn.WELCOME_PATH,
        visit -> {
          keep(
              visit,
              visit
                  .site()
                  .signIn()
                  .accept(visit.text("key"), visit.text("name").strip(), newPassword(visit)));
          visit.go("/");
        });
    routes.post(
        "/logout",
        visit -> {
          Gate.session(visit.context()).ifPresent(visit.site().signIn()::signOut);
          keep(visit, "");
          visit.go(Gate.SIGN_IN_PATH);
        });
    routes.post(
        "/account/password",
        visit -> {
          keep(
              visit,
              visit
                  .site()
                  .signIn()
                  .changePassword(
                      visit.user(), visit.text("current"), newPassword(visit), address(visit)));
          visit.go("/account?changed=true");
        });
  }

  private static String newPassword(Visit visit) {
    if (!visit.text("password").equals(visit.text("again"))) {
      throw new UsageException("The two passwords differ. Type them again");
    }
    return visit.text("password");
  }

  private static void keep(Visit visit, String session) {
    Gate.keepSession(visit.context(), visit.site(), session);
  }

  private static String address(Visit visit) {
    return Gate.address(visit.context(), visit.site());
  }
}
