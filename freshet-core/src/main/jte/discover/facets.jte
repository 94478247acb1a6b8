@import dev.freshet.http.web.DiscoverPage
@import dev.freshet.http.web.Show
@import dev.freshet.search.Hits
@import java.util.List
@param DiscoverPage.Focus focus
@param Hits hits
<nav class="card pane tree" aria-label="Facets">
  @for(Hits.Facet facet : hits.facets())
    <h3>${facet.column()}</h3>
    @for(List<String> row : facet.values().first(10).rows())
      @if(row.get(0) != null && !row.get(0).isEmpty())
        !{boolean picked = row.get(0).equals(focus.picks().get(facet.column()));}
        <a href="${focus.url(facet.column(), picked ? null : row.get(0))}" aria-current="${picked ? "true" : null}"><span>${Show.cell(row.get(0))}</span><small>${Show.number(Long.valueOf(row.get(1)))}</small></a>
      @endif
    @endfor
    @if(facet.distinct() > 10)<small>And ${facet.distinct() - 10} more</small>@endif
  @endfor
</nav>
