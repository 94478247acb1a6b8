@import dev.freshet.app.Datasets
@import dev.freshet.app.Folders
@import dev.freshet.definition.Chart
@import dev.freshet.definition.Column
@import dev.freshet.http.web.Attempt
@import dev.freshet.http.web.DiscoverPage
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.search.Hits
@import java.util.List
@param DiscoverPage.Focus focus
@param Attempt<Hits> hits
@param Right right
@param List<Folders.Info> projects
!{Datasets.Info dataset = focus.dataset(); Chart chart = focus.chart(); String name = dataset.name().toString();}
<header class="page">
  <div>
    <nav class="crumbs"><a href="/discover">Discover</a></nav>
    <div class="title"><h1>${name}</h1>@template.part.state(dataset)</div>
  </div>
  <a class="button" href="${To.dataset(name)}">Open dataset</a>
</header>
@if(hits == null)
  <section class="card aside">
    <p class="muted">Search and facets need an index, which then follows each update.${right == Right.MANAGE ? "" : " Whoever manages its folder can turn it on."}</p>
    @if(right == Right.MANAGE)@template.part.action(To.of("/discover/index", "dataset", name), "Build search index")@endif
  </section>
@else
  <div class="row" role="search">
    <input class="large" form="focus" type="search" name="q" value="${focus.search()}" placeholder="Words, &quot;a phrase&quot;, prefix* or column:value" aria-label="Search">
    <button class="primary large" form="focus">Search</button>
  </div>
@endif
@if(!focus.picks().isEmpty())
  <div class="chips">@for(var pick : focus.picks().entrySet())<span class="chip">${pick.getKey()}: ${pick.getValue()}<a class="button quiet icon" href="${focus.url(pick.getKey(), null)}" aria-label="Stop narrowing by ${pick.getKey()}">@template.part.icon("close")</a></span>@endfor</div>
@endif
!{boolean faceted = hits != null && hits.value() != null && !hits.value().facets().isEmpty() && hits.value().total() > 0;}
<div class="${faceted ? "with-pane" : null}">
  @if(faceted)@template.discover.facets(focus, hits.value())@endif
  <div class="stack loose">
    @if(hits != null && !focus.search().isEmpty())@template.discover.hits(hits)@endif
    <section class="card stack">
      <form class="row" id="focus" action="/discover" hx-get="/charts" hx-trigger="change, load delay:10ms" hx-target="#chart" hx-sync="this:queue last">
        <input type="hidden" name="dataset" value="${name}">
        @template.discover.picks(focus.picks())
        @template.part.choice("Chart", "kind", Show.word(chart.kind()), List.of("bar", "Bar", "line", "Line", "pie", "Pie", "scatter", "Scatter", "histogram", "Histogram"))
        <label class="field"><span>By</span><select name="x">@template.part.options(dataset.columns().stream().map(Column::name).toList(), chart.x())</select></label>
        <div class="grow" data-when="kind=bar|line|pie">@template.part.choice("Aggregate", "aggregate", Show.word(chart.aggregate()), List.of("count", "Count of rows", "sum", "Sum", "avg", "Average", "median", "Median", "min", "Minimum", "max", "Maximum"))</div>
        <label class="field" data-when="kind=scatter,aggregate=sum|avg|median|min|max"><span>Of</span><select name="y">@template.part.options(dataset.columns().stream().filter(column -> column.type().isNumber()).map(Column::name).toList(), chart.y())</select></label>
      </form>
      <div id="chart"><div class="plot"></div></div>
      @if(projects.isEmpty())
        <small>To keep a chart, save it in a <a href="/projects">project</a> that you manage.</small>
      @else
        <form class="row" hx-post="/charts" hx-include="#focus">
          @template.part.field(label = "Chart name", name = "name", required = true)
          <label class="field"><span>Project</span><select name="project">@template.part.options(projects.stream().map(Folders.Info::name).toList(), dataset.name().folder())</select></label>
          <button>Save chart</button>
        </form>
      @endif
    </section>
    @if(hits != null && focus.search().isEmpty())@template.discover.hits(hits)@endif
  </div>
</div>
