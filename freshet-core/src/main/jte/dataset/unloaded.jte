@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@param Subject subject
<section class="card">
  @template.part.empty("Not loaded yet", "The first update copies everything. Later ones move only what changed.", @`@if(subject.updatable())@template.part.action(To.of("/update", "targets", subject.name()), "Load now", "primary")@endif`)
</section>
