@import dev.freshet.http.web.Pager
@import dev.freshet.http.web.Show
@param Pager pager
@param String noun
<nav class="pager" aria-label="Pages">
  <span>@if(pager.total() > pager.size())${Show.number(pager.offset() + 1)}–${Show.number(pager.end())} of @endif${Show.count(pager.total(), noun)}</span>
  @if(pager.total() > pager.size())
    <a class="button small" href="${pager.previous()}" aria-disabled="${pager.previous() == null ? "true" : null}">Previous</a>
    <a class="button small" href="${pager.next()}" aria-disabled="${pager.next() == null ? "true" : null}">Next</a>
  @endif
</nav>
