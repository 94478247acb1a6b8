@import dev.freshet.definition.Column
@import dev.freshet.engine.Page
@param Page page
<div class="grid" tabindex="0" role="region" aria-label="Rows">
  <table>
    <thead><tr>
      @for(Column column : page.columns())<th class="${column.type().isNumber() ? "num" : null}">${column.name()}<small>${column.type().toString()}</small></th>@endfor
    </tr></thead>
    @template.part.cells(page)
  </table>
  @if(page.rows().isEmpty())<p class="none">No rows</p>@endif
</div>
