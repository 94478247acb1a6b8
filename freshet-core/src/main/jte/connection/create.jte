<header class="page"><div><nav class="crumbs"><a href="/connections">Connections</a></nav><h1>Add a connection</h1></div></header>
<form class="card stack narrow" hx-post="/new-connection">
  @template.part.field(label = "Name", name = "name", example = "shop", required = true)
  @template.connection.login(null)
  <div class="actions">
    <button class="primary">Connect</button>
    <button type="button" hx-post="/new-connection/test" hx-target="#tested">Test</button>
    <button class="quiet" name="offline" value="true">Save without connecting</button>
  </div>
</form>
