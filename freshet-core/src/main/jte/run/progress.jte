@import dev.freshet.http.web.RunPages
@import dev.freshet.http.web.Show
@import dev.freshet.run.LiveProgress
@import java.util.Comparator
@import java.util.List
@param List<LiveProgress> progress
!{int most = 12;}
@for(LiveProgress live : progress.stream().sorted(Comparator.comparing(LiveProgress::state).reversed()).limit(most).toList())
  <div class="share wide">
    @template.part.link(live.name())
    <progress max="100" value="${live.state() == LiveProgress.State.RUNNING && live.rowsExpected() == 0 ? null : "" + RunPages.percent(live)}" aria-label="Progress"></progress>
    <small>${live.state() == LiveProgress.State.WAITING ? "Waiting" : Show.count(live.rowsRead(), "row") + " read"}</small>
  </div>
@endfor
@if(progress.size() > most)<small>And ${Show.number(progress.size() - most)} more.</small>@endif
