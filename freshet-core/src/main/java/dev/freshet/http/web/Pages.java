package dev.freshet.http.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.http.Call;
import dev.freshet.http.Failure;
import dev.freshet.http.Gate;
import dev.freshet.http.Site;
import gg.jte.models.runtime.JteModel;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.time.Duration;

/** All pages, and what a refused request to one shows. */
public final class Pages {

  private final Site site;
  private final Cache<String, String> flashes =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  public Pages(Site site) {
    this.site = site;
  }

  public void addTo(RoutesConfig server) {
    Assets.addTo(server);
    Router routes = new Router(server, this::visit);
    SignInPages.addTo(routes);
    OverviewPage.addTo(routes);
    CatalogPages.addTo(routes);
    UploadPages.addTo(routes);
    ConnectionPages.addTo(routes);
    EditorPages.addTo(routes);
    DatasetPages.addTo(routes);
    DataPage.addTo(routes);
    SettingsPage.addTo(routes);
    StepPages.addTo(routes);
    SchedulePages.addTo(routes);
    RunPages.addTo(routes);
    ProjectPages.addTo(routes);
    DiscoverPage.addTo(routes);
    ConsolePage.addTo(routes);
    AccessPages.addTo(routes);
  }

  public void refuse(Context context, Failure failure) {
    Visit visit = visit(context);
    if (failure.status() == HttpStatus.UNAUTHORIZED.getCode()
        && context.header("Authorization") == null) {
      visit.go(
          visit.isPartial()
                  || !context.method().equals(HandlerType.GET)
                  || context.path().equals("/")
              ? Gate.SIGN_IN_PATH
              : To.of(Gate.SIGN_IN_PATH, "next", visit.url()));
    } else if (visit.isPartial() && failure.consequences() != null) {
      visit.requestConfirmation("yes", failure.status(), failure.consequences());
    } else if (visit.isPartial()) {
      visit.sendProblem(failure.status(), failure.message());
    } else {
      String title = HttpStatus.forStatus(failure.status()).getMessage();
      JteModel body = Visit.HTML.refusal(title, failure.message());
      if (Call.find(context).isPresent()) {
        visit.page(Section.NONE, title, body);
      } else {
        visit.barePage(title, body);
      }
    }
  }

  private Visit visit(Context context) {
    return new Visit(context, site, flashes.asMap());
  }
}
