@import dev.freshet.app.Connections
@import dev.freshet.http.web.To
@param Connections.Info connection
@if(connection.definition() == null)
  <section class="card">@template.part.empty("Only admins see a connection's settings", "You can select its tables and write queries for it.")</section>
@else
  <form class="card stack narrow" hx-post="${To.connection(connection.name(), "settings")}">
    @template.connection.login(connection.definition())
    <div class="actions"><button class="primary">Save</button><button type="button" hx-post="${To.connection(connection.name(), "test")}" hx-target="#tested">Test these settings</button></div>
  </form>
  <div>@template.part.action(To.connection(connection.name(), "remove"), "Remove connection", "danger", "Remove the connection " + connection.name() + "?")</div>
@endif
