@import dev.freshet.http.web.Assets
@import dev.freshet.http.web.Section
@import dev.freshet.http.web.Show
@import dev.freshet.registry.User
@import gg.jte.Content
@param String title
@param Section section
@param User user
@param String csrf
@param String flash
@param Content banner
@param Content body
<!doctype html>
<html lang="en">
<head>@template.layout.head(title)</head>
<body class="app" data-csrf="${csrf}">
<a class="skip" href="#main">Skip to content</a>
<aside class="sidebar">
  <a class="brand" href="/"><img src="${Assets.url("logo.svg")}" alt="">Freshet</a>
  <nav aria-label="Main">
    @for(Section entry : Section.shownTo(user))
      <a href="${entry.path()}" aria-current="${entry == section ? "page" : null}">@template.part.icon(Show.word(entry))${entry.label()}</a>
    @endfor
  </nav>
  <div class="account">
    <a href="/account" title="Your account"><strong>${user.name()}</strong><small>${Show.title(user.role())}</small></a>
    <button class="quiet icon" data-theme aria-label="Switch between light and dark" title="Light or dark">@template.part.icon("theme")</button>
    <button class="quiet icon" hx-post="/logout" aria-label="Sign out" title="Sign out">@template.part.icon("leave")</button>
  </div>
</aside>
<main id="main">
  @if(flash != null)@template.part.notice("good", flash)@endif
  ${banner}
  ${body}
</main>
<dialog id="confirm" aria-labelledby="confirm-text">
  <form method="dialog">
    <p id="confirm-text"></p>
    <div class="actions end"><button value="no" autofocus>Cancel</button><button class="danger solid" value="yes"></button></div>
  </form>
</dialog>
</body>
</html>
