@import dev.freshet.app.Browse
@import dev.freshet.definition.Column
@import dev.freshet.http.web.Attempt
@import dev.freshet.http.web.DataPage
@import dev.freshet.http.web.Subject
@param Subject subject
@param DataPage.Choice choice
@param Attempt<DataPage.Shown> shown
!{String url = subject.url("");}
<section class="card flush">
  <div class="toolbar">
    <form class="row compact" action="${url}">
      @if(choice.order() != null)<input type="hidden" name="sort" value="${choice.order().column()}">@if(choice.order().descending())<input type="hidden" name="desc" value="true">@endif@endif
      @for(Browse.Filter filter : choice.filters())<input type="hidden" name="column" value="${filter.column()}"><input type="hidden" name="test" value="${filter.test()}"><input type="hidden" name="value" value="${filter.value()}">@endfor
      <select name="column" aria-label="Column to filter">@template.part.options(subject.info().columns().stream().map(Column::name).toList())</select>
      <select name="test" aria-label="Test">@for(Browse.Test test : Browse.Test.values())<option value="${test}">${test.label()}</option>@endfor</select>
      <input name="value" placeholder="Value" aria-label="Value">
      <button>Filter</button>
    </form>
    <span class="grow"></span>
    @template.part.export(choice.in(subject.url("export")))
  </div>
  @if(!choice.filters().isEmpty())
    <div class="toolbar chips">
      @for(Browse.Filter filter : choice.filters())
        <span class="chip">${filter.column()} ${filter.test().label()} ${filter.value()}<a class="button quiet icon" href="${choice.without(filter).in(url)}" aria-label="Remove this filter">@template.part.icon("close")</a></span>
      @endfor
    </div>
  @endif
  @if(shown.value() == null)
    <div class="toolbar">@template.part.cause("bad", shown.problem())</div>
  @else
    <div class="grid tall" tabindex="0" role="region" aria-label="Rows">
      <table>
        <thead><tr>
          @for(Column column : shown.value().rows().columns())
            <th class="${column.type().isNumber() ? "num" : null}" aria-sort="${choice.direction(column.name())}"><a href="${choice.sortedBy(column.name()).in(url)}"><span>${column.name()}</span><small>${column.type().toString()}</small></a></th>
          @endfor
        </tr></thead>
        @template.part.cells(shown.value().rows())
      </table>
      @if(shown.value().rows().rows().isEmpty())<p class="none">${choice.filters().isEmpty() ? "It has no rows." : "No row passes these filters."}</p>@endif
    </div>
    @template.part.pager(shown.value().pager(), "row")
  @endif
</section>
