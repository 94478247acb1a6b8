@import dev.freshet.app.Charts
@import dev.freshet.definition.Chart
@import dev.freshet.http.web.Plot
@import dev.freshet.http.web.Show
@param Charts.Points points
@param Plot plot
!{Chart chart = points.chart(); String says = Plot.measure(chart) + " by " + chart.x();}
@if(plot.labels().isEmpty())<p class="none">No rows to chart.</p>@else<div class="plot" role="img" aria-label="${says}" data-plot="${plot.json()}"></div>@endif
<p class="caption">
  ${says}, in ${chart.dataset().toString()}@for(var pick : chart.picks().entrySet()), ${pick.getKey()}: ${pick.getValue()}@endfor.
  @if(points.partial())${chart.kind() == Chart.Kind.SCATTER ? "A sample of" : "Only the first"} ${Show.number(plot.labels().size())}.@endif
  @for(String notice : points.notices())<strong class="warn">${notice}</strong>@endfor
</p>
