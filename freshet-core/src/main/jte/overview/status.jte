@import dev.freshet.app.Schedules
@import dev.freshet.app.Status
@import dev.freshet.http.web.Show
@import dev.freshet.registry.Right
@import dev.freshet.registry.RunLog
@import dev.freshet.registry.User
@import java.util.Comparator
@import java.util.List
@import java.util.stream.Collectors
@param Status.Report status
@param List<RunLog.Run> recent
@param User user
!{int most = 8;}
!{var troubled = status.datasets().stream().filter(Status.Health::needsAttention).sorted(Comparator.comparing(Status.Health::state)).toList();}
!{var waiting = status.datasets().stream().filter(dataset -> dataset.waitingFor() != null).toList();}
!{var counts = status.datasets().stream().collect(Collectors.groupingBy(Status.Health::state, Collectors.counting()));}
<header class="page">
  <div><h1>Overview</h1><p>${Show.count(status.datasets().size(), "dataset")}</p></div>
  <div class="actions">
    <a class="button" href="/sql">Write a query</a>
    @if(user.role().allows(Right.UPDATE))@template.part.update(null, "Update everything")@endif
  </div>
</header>
<div id="live" class="stack loose" hx-get="/" hx-select="#live" hx-swap="outerHTML" hx-trigger="every 5s">
  <div class="tiles">
    <a class="card good" href="/catalog"><strong>${Show.number(counts.getOrDefault(Status.State.OK, 0L))}</strong>Fresh</a>
    <a class="card ${counts.containsKey(Status.State.STALE) ? "warn" : "idle"}" href="#attention"><strong>${Show.number(counts.getOrDefault(Status.State.STALE, 0L))}</strong>Stale</a>
    <a class="card ${counts.containsKey(Status.State.FAILED) ? "bad" : "idle"}" href="#attention"><strong>${Show.number(counts.getOrDefault(Status.State.FAILED, 0L))}</strong>Failing</a>
    <a class="card ${status.running().isEmpty() ? "idle" : "busy"}" href="/runs"><strong>${Show.number(status.running().size())}</strong>Running</a>
  </div>
  @for(String problem : status.undelivered())@template.part.notice("warn", problem)@endfor
  <section class="card flush" id="attention">
    <header><h2>Needs attention</h2></header>
    @if(troubled.isEmpty())
      <p class="none">Nothing has failed, and nothing is stale.@if(counts.containsKey(Status.State.NOT_LOADED)) ${Show.count(counts.get(Status.State.NOT_LOADED), "dataset")} not loaded yet: see the <a href="/catalog">catalog</a>.@endif</p>
    @else
      <div class="scroll"><table><tbody>
        @for(Status.Health dataset : troubled.subList(0, Math.min(5 * most, troubled.size())))
          <tr><td class="tight">@template.part.badge(dataset.state())</td><td>@template.part.link(dataset.name())</td><td class="message">${dataset.reason()}</td></tr>
        @endfor
      </tbody></table></div>
      @if(troubled.size() > 5 * most)<p class="none">And ${Show.number(troubled.size() - 5 * most)} more.</p>@endif
    @endif
  </section>
  @if(!waiting.isEmpty())
    <section class="card flush" id="waiting">
      <header><h2>Waiting</h2></header>
      <div class="scroll"><table><tbody>
        @for(Status.Health dataset : waiting.subList(0, Math.min(5 * most, waiting.size())))
          <tr><td>@template.part.link(dataset.name())</td><td class="message">Waiting for ${dataset.waitingFor()}</td></tr>
        @endfor
      </tbody></table></div>
      @if(waiting.size() > 5 * most)<p class="none">And ${Show.number(waiting.size() - 5 * most)} more.</p>@endif
    </section>
  @endif
  <div class="columns">
    <section class="card flush">
      <header><h2>Latest runs</h2><a href="/runs">All runs</a></header>
      @if(recent.isEmpty())<p class="none">Nothing has run yet.</p>@endif
      <table><tbody>
        @for(RunLog.Run run : recent)
          <tr><td class="tight">@template.part.badge(run.state())</td><td class="cut"><a href="/runs/${run.run()}">${run.request()}</a></td><td class="num muted">@template.part.time(run.started())</td></tr>
        @endfor
      </tbody></table>
    </section>
    <section class="card flush">
      <header><h2>Next</h2><a href="/schedules">All schedules</a></header>
      @if(status.next().isEmpty())<p class="none">Nothing is scheduled. Datasets, folders and the global update can each have schedules.</p>@endif
      <table><tbody>
        @for(Schedules.Info next : status.next().subList(0, Math.min(most, status.next().size())))
          <tr><td class="cut">@template.schedule.owner(next.owner()) <span class="muted">${next.schedule().name()}</span></td><td class="num muted">@template.part.time(next.next().get(0))</td></tr>
        @endfor
      </tbody></table>
    </section>
  </div>
</div>
