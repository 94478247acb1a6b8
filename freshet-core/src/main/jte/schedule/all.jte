@import dev.freshet.app.Schedules
@import dev.freshet.http.web.Pager
@import dev.freshet.registry.Right
@import gg.jte.Content
@import java.util.List
@param Content global
@param List<Schedules.Info> schedules
@param Pager pager
<header class="page"><div><h1>Schedules</h1><p>Each is independent of the others. Firings that were missed collapse into one.</p></div></header>
${global}
<section class="card flush">
  <header><h2>Folders and datasets</h2></header>
  @if(schedules.isEmpty())
    <p class="none">None yet. Add one under a folder's settings or a dataset's Update Settings, in the <a href="/catalog">catalog</a>.</p>
  @else
    @template.schedule.table(schedules, Right.READ, true)
    @template.part.pager(pager, "schedule")
  @endif
</section>
