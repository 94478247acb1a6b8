@import dev.freshet.http.web.RunPages
@import dev.freshet.http.web.Show
@import dev.freshet.registry.DatasetReport
@import dev.freshet.registry.Right
@import dev.freshet.registry.RunLog
@import dev.freshet.registry.RunState
@import dev.freshet.registry.User
@param RunPages.Watched watched
@param boolean polled
@param User user
!{RunLog.Run run = watched.run(); String url = "/runs/" + run.run();}
@if(!run.state().hasEnded())
  <div class="notice busy" role="status" hx-get="${url}/banner" hx-trigger="load delay:700ms" hx-swap="outerHTML">
    <span>Run ${run.run()} is ${run.state().toString()}: ${Show.number(run.datasets().size())} of ${Show.count(watched.total(), "dataset")} done.</span>
    <progress max="100" value="${watched.percent() == 0 ? null : "" + watched.percent()}" aria-label="Progress"></progress>
    <a href="${url}">Details</a>
  </div>
@else
  <div class="notice ${Show.tone(run.state())}" role="status" data-reload="${polled}">
    <span>
      @if(!watched.failures().isEmpty())Run ${run.run()} failed for ${watched.failures().size() == 1 ? watched.failures().get(0).name().toString() : Show.count(watched.failures().size(), "dataset")}.
      @elseif(run.state() == RunState.SUCCEEDED)Run ${run.run()} succeeded: ${Show.count(run.datasets().size(), "dataset")} in ${Show.duration(run)}.
      @else Run ${run.run()} ended as ${run.state().toString()}.@endif
    </span>
    <a href="${url}">Details</a>
  </div>
  @if(user.role().allows(Right.UPDATE))
    @for(DatasetReport failure : watched.failures().stream().filter(report -> RunPages.requiresForce(report.message())).limit(20).toList())
      <div class="notice warn"><span>${failure.message()}</span>@template.run.force(run.run(), failure)</div>
    @endfor
  @endif
@endif
