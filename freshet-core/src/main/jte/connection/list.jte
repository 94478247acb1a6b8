@import dev.freshet.app.Connections
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.User
@import java.util.List
@param List<Connections.Info> connections
@param User user
<header class="page">
  <div><h1>Connections</h1><p>Source databases. Freshet only ever reads them.</p></div>
  @if(user.isAdmin() && !connections.isEmpty())<a class="button primary" href="/new-connection">Add a connection</a>@endif
</header>
<section class="card flush">
  @if(connections.isEmpty() && user.isAdmin())
    @template.part.empty(title = "No connections yet", text = "Connect PostgreSQL, MySQL, MariaDB, SQLite, SQL Server or Oracle, and pick the tables to keep fresh.", actions = @`<a class="button primary" href="/new-connection">Add a connection</a>`)
  @elseif(connections.isEmpty())
    @template.part.empty("No connections for you yet", "An admin can grant you the use of one.")
  @else
    <div class="scroll"><table>
      <thead><tr><th>Connection</th><th>Address</th><th class="num">Datasets</th><th>Synchronised</th></tr></thead>
      <tbody>
      @for(Connections.Info connection : connections)
        <tr>
          <td><a class="name" href="${To.connection(connection.name())}">${connection.name()}</a></td>
          <td class="code muted">${connection.definition() == null ? "–" : connection.definition().url()}</td>
          <td class="num">${Show.number(connection.datasets().size())}</td>
          <td>@template.part.time(connection.discovered())</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  @endif
</section>
