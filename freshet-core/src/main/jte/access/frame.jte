@import gg.jte.Content
@param String tab
@param Content body
<header class="page"><div><h1>Users and access</h1><p>Nothing is seen or changed without a grant, in pages, the API and the Iceberg catalog alike.</p></div></header>
<nav class="tabs" aria-label="Access">
  <a href="/users" aria-current="${tab.equals("/users") ? "page" : null}">Users and grants</a>
  <a href="/tokens" aria-current="${tab.equals("/tokens") ? "page" : null}">Tokens</a>
  <a href="/audit" aria-current="${tab.equals("/audit") ? "page" : null}">Changes</a>
</nav>
${body}
