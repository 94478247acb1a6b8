@import dev.freshet.app.Connections
@import dev.freshet.http.web.To
@import gg.jte.Content
@param Connections.Info connection
@param String tab
@param Content body
!{String url = To.connection(connection.name());}
<header class="page">
  <div><nav class="crumbs"><a href="/connections">Connections</a></nav><h1>${connection.name()}</h1>@if(connection.definition() != null)<p class="code">${connection.definition().url()}</p>@endif</div>
  <div class="actions">
    @if(connection.definition() != null)<button hx-post="${url}/test" hx-target="#reached">Test</button>@endif
    @if(tab.isEmpty())<button hx-post="${url}/synchronise" hx-target="#tab">Synchronise</button>@endif
    <a class="button" href="${To.of("/editor", "connection", connection.name())}">New query table</a>
  </div>
</header>
<div id="reached"></div>
<nav class="tabs" aria-label="Connection">
  <a href="${url}" aria-current="${tab.isEmpty() ? "page" : null}">Select Tables</a>
  <a href="${url}/queries" aria-current="${tab.equals("queries") ? "page" : null}">Query Tables</a>
  @if(connection.definition() != null)
    <a href="${url}/rules" aria-current="${tab.equals("rules") ? "page" : null}">Rules</a>
    <a href="${url}/settings" aria-current="${tab.equals("settings") ? "page" : null}">Settings</a>
  @endif
</nav>
<div id="tab" class="stack loose">${body}</div>
