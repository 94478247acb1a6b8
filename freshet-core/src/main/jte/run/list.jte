@import dev.freshet.http.web.RunPages
@import dev.freshet.http.web.Show
@import dev.freshet.registry.DatasetReport
@import dev.freshet.registry.Right
@import dev.freshet.registry.RunLog
@import dev.freshet.registry.RunState
@import dev.freshet.registry.User
@import java.util.List
@param List<RunPages.Watched> active
@param List<RunLog.Run> ended
@param String older
@param String url
@param User user
<header class="page"><div><h1>Runs</h1><p>Four runs work at once, and the others wait their turn.</p></div></header>
<div id="live" class="stack loose" hx-get="${url}" hx-select="#live" hx-swap="outerHTML" hx-trigger="every ${active.isEmpty() ? 3 : 1}s">
  @if(!active.isEmpty())
    <section class="card flush">
      <header><h2>Running and queued</h2></header>
      @for(RunPages.Watched watched : active.subList(0, Math.min(30, active.size())))
        <div class="entry stack">
          <div class="actions">
            <div class="title grow">@template.part.badge(watched.run().state())<a class="name" href="/runs/${watched.run().run()}">${watched.run().request()}</a><small>${Show.duration(watched.run())}</small></div>
            @if(user.role().allows(Right.UPDATE))@template.part.action("/runs/" + watched.run().run() + "/cancel", "Cancel", "small")@endif
          </div>
          @if(watched.run().state() == RunState.RUNNING)@template.run.progress(watched.progress())@endif
        </div>
      @endfor
      @if(active.size() > 30)<p class="none">And ${Show.number(active.size() - 30)} more in the queue.</p>@endif
    </section>
  @endif
  @if(ended.isEmpty() && active.isEmpty())
    <section class="card">@template.part.empty(title = "Nothing has run yet", text = "Each update is a run, whether you, a schedule or a script asked for it.", actions = @`<a class="button" href="/catalog">Open the catalog</a>`)</section>
  @elseif(!ended.isEmpty())
    <section class="card flush">
      <div class="scroll"><table>
        <thead><tr><th>Run</th><th>State</th><th>Request</th><th class="wide">By</th><th class="num wide">Datasets</th><th class="num wide">Rows read</th><th class="num">Time</th><th>Started</th></tr></thead>
        <tbody>
        @for(RunLog.Run run : ended)
          <tr>
            <td class="muted">${run.run()}</td><td class="tight">@template.part.badge(run.state())</td>
            <td class="cut"><a class="name" href="/runs/${run.run()}">${run.request()}</a></td><td class="wide muted tight">${run.origin()}</td>
            <td class="num wide">${Show.number(run.datasets().size())}</td><td class="num wide">${Show.number(run.datasets().stream().mapToLong(DatasetReport::rowsRead).sum())}</td>
            <td class="num">${Show.duration(run)}</td><td>@template.part.time(run.started())</td>
          </tr>
        @endfor
        </tbody>
      </table></div>
      @if(older != null)<nav class="pager"><span></span><a class="button small" href="${older}">Older</a></nav>@endif
    </section>
  @endif
</div>
