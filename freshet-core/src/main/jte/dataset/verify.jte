@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Subject
@param Subject subject
@if(subject.loaded())
  <form class="card stack" id="verify" hx-post="${subject.url("verify")}" hx-target="#verdict">
    <div><h2>Prove that it equals its source</h2><p class="muted">This compares every stored value with ${subject.info().kind() == Datasets.Kind.VIEW ? "what its query gives" : "the source's"}, and changes nothing.</p></div>
    <div class="row">@template.part.field("Only the rows where", "where", null, "All rows")<button class="primary">Verify</button></div>
  </form>
  <section class="card stack" id="verdict" aria-live="polite"></section>
@else
  @template.dataset.unloaded(subject)
@endif
