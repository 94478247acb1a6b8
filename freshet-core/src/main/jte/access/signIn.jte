@param String next
@param boolean needsAdmin
<form class="card stack" hx-post="/login" method="post" action="/login">
  <h1>Sign in</h1>
  @if(needsAdmin)@template.part.notice("warn", "This server has no admin yet. Open the link that it printed when it started.")@endif
  <input type="hidden" name="next" value="${next}">
  <label class="field"><span>Name</span><input name="name" autocomplete="username" autocapitalize="none" required autofocus></label>
  <label class="field"><span>Password</span><input type="password" name="password" autocomplete="current-password" required></label>
  <div class="actions"><button class="primary">Sign in</button></div>
</form>
