@import dev.freshet.http.web.To
@param String target
@param String label
@param String method = null
@param boolean primary = true
<%-- Without a method, the button goes by each dataset's policy. --%>
<div class="split">
  <button class="${primary ? "primary" : null}" hx-post="${To.of("/update", "targets", target, "method", method)}">${label}@if(method != null) <small>${method}</small>@endif</button>
  <details class="menu">
    <summary class="${primary ? "button primary icon" : "button icon"}" aria-label="Choose the method">@template.part.icon("down")</summary>
    <div>
      <button hx-post="${To.of("/update", "targets", target, "method", "full")}">Full update<small>Read the whole source, and replace all rows</small></button>
      <button hx-post="${To.of("/update", "targets", target, "method", "incremental")}">Incremental update<small>Move only what changed</small></button>
    </div>
  </details>
</div>
