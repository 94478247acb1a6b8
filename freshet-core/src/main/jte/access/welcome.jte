@import dev.freshet.registry.User
@param String key
@param User user
<form class="card stack" hx-post="/welcome" method="post" action="/welcome">
  <h1>${user == null ? "Create the admin" : "Welcome, " + user.name()}</h1>
  <p class="muted">${user == null ? "This first user adds connections and invites the others." : "Choose a password to sign in with."}</p>
  <input type="hidden" name="key" value="${key}">
  <label class="field"><span>Name</span><input name="name" value="${user == null ? "" : user.name()}" readonly="${user != null}" autocomplete="username" required autofocus="${user == null}"></label>
  @template.access.password()
  <div class="actions"><button class="primary">Continue</button></div>
</form>
