@import dev.freshet.app.Connections
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.User
@import java.util.List
@param User user
@param List<Connections.Info> connections
@param String folder
<header class="page"><div><nav class="crumbs"><a href="/catalog">Catalog</a></nav><h1>Add dataset</h1></div></header>
<div class="columns">
  <section class="card stack">
    <h2>Upload a file</h2>
    @template.part.upload(To.of("/uploads", "folder", folder))
  </section>
  <section class="card stack">
    <h2>Pick from a connection</h2>
    @if(connections.isEmpty())<p class="muted">${user.isAdmin() ? "There is no connection yet." : "You have the use of no connection. Ask an admin for a grant."}</p>@endif
    <div class="tree">
      @for(Connections.Info connection : connections)
        <a href="${To.connection(connection.name())}">@template.part.icon("connections")<span>${connection.name()}</span><small>${Show.count(connection.datasets().size(), "dataset")}</small></a>
      @endfor
    </div>
    @if(user.isAdmin())<div class="actions"><a class="button" href="/new-connection">Add a connection</a></div>@endif
  </section>
</div>
<section class="card aside">
  <div><h2>Build a view</h2><p class="muted">SQL over other datasets. It is stored, and follows each of their changes.</p></div>
  <a class="button" href="${To.of("/editor", "folder", folder)}">New view</a>
</section>
