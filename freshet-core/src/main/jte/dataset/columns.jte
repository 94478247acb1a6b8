@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@param Subject subject
@if(subject.loaded())
  <section class="card flush" hx-get="${subject.url("profile")}" hx-trigger="load"><p class="none loading">Reading ${Show.count(subject.info().rows(), "row")} to profile them</p></section>
@else
  @template.dataset.unloaded(subject)
@endif
