@import dev.freshet.http.web.RunPages
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.DatasetReport
@import dev.freshet.registry.Right
@import dev.freshet.registry.RunLines
@import dev.freshet.registry.RunLog
@import dev.freshet.registry.RunState
@import dev.freshet.registry.User
@import java.util.List
@param RunPages.Watched watched
@param List<RunLines.Line> log
@param User user
!{RunLog.Run run = watched.run(); String url = "/runs/" + run.run(); boolean ended = run.state().hasEnded(); boolean acts = user.role().allows(Right.UPDATE);}
<div id="live" class="stack loose" hx-get="${ended ? null : url}" hx-select="#live" hx-swap="outerHTML" hx-trigger="${ended ? null : "every 1s"}">
  <header class="page">
    <div>
      <nav class="crumbs"><a href="/runs">Runs</a></nav>
      <div class="title"><h1>Run ${run.run()}</h1>@template.part.badge(run.state())</div>
      <p>${run.request()} · by ${run.origin()} · @template.part.moment(run.started()) · ${Show.duration(run)}</p>
    </div>
    @if(acts && !ended)@template.part.action(url + "/cancel", "Cancel run", "danger")@elseif(acts && run.state() != RunState.SUCCEEDED)@template.part.action(url + "/retry", "Retry", "primary")@endif
  </header>
  @if(ended && run.finished() == null)@template.part.notice("bad", "Its process ended before it did. Each dataset is as its last whole update left it.")@endif
  @for(DatasetReport failure : watched.failures().stream().limit(20).toList())
    <div class="notice bad">
      <span>${failure.message()}</span>
      @if(acts && RunPages.requiresForce(failure.message()))@template.run.force(run.run(), failure)@endif
      @if(acts && Show.text(failure.message()).contains("--full"))@template.part.action(To.of("/update", "targets", failure.name(), "method", "full"), "Update in full", "small", "Read all of " + failure.name() + " again, and replace its rows?")@endif
      <a href="${To.dataset(failure.name(), "settings")}">Settings</a>
    </div>
  @endfor
  @if(!watched.progress().isEmpty())<section class="card stack"><h2>Under way</h2>@template.run.progress(watched.progress())</section>@endif
  @if(!run.datasets().isEmpty())
    <section class="card flush"><div class="scroll"><table>
      <thead><tr><th>Dataset</th>@template.run.headings()</tr></thead>
      <tbody>
      @for(DatasetReport report : run.datasets())
        <tr><td>@template.part.link(report.name())</td>@template.run.result(report)</tr>
        @if(report.state() != RunState.FAILED || watched.failures().size() > 20)@template.run.message(report, 9)@endif
      @endfor
      </tbody>
    </table></div></section>
  @endif
  <section class="card stack">
    <h2>Log</h2>
    <div class="log" tabindex="0" role="region" aria-label="Log">
      @for(RunLines.Line line : log)<div><time datetime="${line.time().toString()}" data-exact="time"></time>@if(line.dataset() != null)<strong>${line.dataset().toString()}</strong>@endif<span>${line.text()}</span></div>@endfor
    </div>
  </section>
</div>
