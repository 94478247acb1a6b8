@import dev.freshet.app.Connections
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.registry.User
@import java.util.List
@param User user
@param List<Connections.Info> connections
@param int datasets
<header class="page"><div><h1>Welcome to Freshet</h1><p>Copy your tables once. From then on only the changes move, and your views follow.</p></div></header>
@if(user.role().allows(Right.MANAGE) || datasets > 0)
  !{int step = datasets > 0 ? 3 : connections.isEmpty() ? 1 : 2;}
  <ol class="steps">
    <li class="card ${step == 1 ? "current" : "done"}">
      <h2>Connect a database</h2>
      <p>PostgreSQL, MySQL, MariaDB, SQLite, SQL Server or Oracle. Freshet only ever reads it.</p>
      @if(user.isAdmin())<a class="button ${step == 1 ? "primary" : ""}" href="/new-connection">Add a connection</a>@elseif(step == 1)<small>Ask an admin for the use of a connection.</small>@endif
    </li>
    <li class="card ${step == 2 ? "current" : step > 2 ? "done" : ""}">
      <h2>Select tables</h2>
      <p>Pick what to copy, or write a query of your own. Changes are detected with no further setup.</p>
      @if(!connections.isEmpty())<a class="button ${step == 2 ? "primary" : ""}" href="${To.connection(connections.get(0).name())}">Select tables</a>@endif
    </li>
    <li class="card ${step == 3 ? "current" : ""}">
      <h2>Load and query</h2>
      <p>The first update copies everything. Then query in SQL, build views, and set a schedule.</p>
      @if(step == 3)<a class="button primary" href="/catalog">Open the catalog</a>@endif
    </li>
  </ol>
  <section class="card aside">
    <div><h2>No database at hand?</h2><p class="muted">Start from a spreadsheet or a CSV file${user.isAdmin() ? ", or look around in a small sample" : ""}.</p></div>
    <div class="actions"><a class="button" href="/add">Upload a file</a>@if(user.isAdmin())@template.part.action("/demo", "Load the sample")@endif</div>
  </section>
@else
  <section class="card">@template.part.empty("Nothing is shared with you yet", "Ask an admin for a grant on the folders that you need.")</section>
@endif
