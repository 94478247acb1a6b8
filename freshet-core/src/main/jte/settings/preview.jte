@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@param Subject subject
@param String part
@param String label
<div data-scope class="stack">
  <div class="actions"><button type="button" class="small" hx-post="${To.of(subject.url("settings/preview"), "part", part)}" hx-target="#preview-${part}" data-run>${label}</button></div>
  <div id="preview-${part}" class="stack" aria-live="polite"></div>
</div>
