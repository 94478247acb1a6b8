@import dev.freshet.app.ConnectInfo
@import dev.freshet.app.Users
@import dev.freshet.http.web.Show
@import dev.freshet.registry.Credentials
@import dev.freshet.registry.Grant
@import java.util.List
@param Users.Account me
@param boolean changed
@param List<Credentials.Token> tokens
@param List<ConnectInfo> engines
@if(changed)@template.part.notice("good", "Your password is changed, and your other sessions have ended.")@endif
<header class="page">
  <div><h1>${me.name()}</h1><p>${Show.title(me.role())}@for(Grant grant : me.grants()) · ${grant.right().toString()} ${grant.on()}@endfor</p></div>
</header>
@template.access.tokens(tokens, List.of(me.name()))
<div class="columns">
  <section class="card stack">
    <h2>Read from other tools</h2>
    <p class="muted">Datasets are Iceberg tables. Scripts use the <a href="/api/v1/openapi.json">REST API</a>.</p>
    @for(ConnectInfo engine : engines)<details class="fold"><summary>${Show.word(engine.engine())}</summary><pre>${engine.text()}</pre></details>@endfor
  </section>
  <form class="card stack" hx-post="/account/password">
    <h2>Change your password</h2>
    <input hidden autocomplete="username" value="${me.name()}">
    <label class="field"><span>Current password</span><input type="password" name="current" autocomplete="current-password" required></label>
    @template.access.password()
    <div class="actions"><button class="primary">Change password</button></div>
  </form>
</div>
