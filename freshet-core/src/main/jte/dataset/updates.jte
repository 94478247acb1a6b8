@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Plot
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import dev.freshet.registry.DatasetReport
@import dev.freshet.registry.RunLog
@import java.util.List
@param Subject subject
@param List<RunLog.Result> results
@param Plot history
!{Datasets.LastUpdate last = subject.info().lastUpdate();}
!{DatasetReport report = last == null ? null : results.stream().filter(result -> result.run() == last.run()).map(RunLog.Result::report).findFirst().orElse(null);}
<section class="card">
  <dl class="facts">
    <div><dt>Last update</dt><dd>@if(last == null)Never@else@template.part.moment(last.time())@endif</dd></div>
    <div><dt>Next update</dt><dd>@if(subject.info().nextUpdate() == null)<a href="${subject.url("settings")}">Not scheduled</a>@else@template.part.moment(subject.info().nextUpdate())@endif</dd></div>
    @if(last != null)
      <div><dt>Method</dt><dd>${Show.method(last.method(), last.strategy())}</dd></div>
      <div><dt>Duration</dt><dd>${Show.seconds(last.seconds())}</dd></div>
      <div><dt>Result</dt><dd>${Show.added(last.netAdded())}</dd></div>
    @endif
    @if(report != null)
      <div><dt>Inserted</dt><dd>${Show.number(report.inserted())}</dd></div>
      <div><dt>Updated</dt><dd>${Show.number(report.updated())}</dd></div>
      <div><dt>Deleted</dt><dd>${Show.number(report.deleted())}</dd></div>
    @endif
  </dl>
</section>
@if(!history.labels().isEmpty())
  <section class="card stack"><h2>Rows changed by each update</h2><div class="plot short" role="img" aria-label="History of updates. The table below has the figures." data-plot="${history.json()}"></div></section>
@endif
<section class="card flush">
  @if(results.isEmpty())
    <p class="none">No update has run yet.</p>
  @else
    <div class="scroll"><table>
      <thead><tr><th>Run</th><th>Ended</th>@template.run.headings()</tr></thead>
      <tbody>
      @for(RunLog.Result result : results)
        <tr><td><a href="/runs/${result.run()}">Run ${result.run()}</a></td><td>@template.part.time(result.finished())</td>@template.run.result(result.report())</tr>
        @template.run.message(result.report(), 10)
      @endfor
      </tbody>
    </table></div>
  @endif
</section>
