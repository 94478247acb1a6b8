@import dev.freshet.engine.Page
@import dev.freshet.http.web.Attempt
@import dev.freshet.registry.Inventory
@param Inventory.Table table
@param Attempt<Page> rows
<h2>${table.name()}</h2>
<div class="chips">@for(Inventory.Column column : table.columns())<span class="chip">${column.name()} <small>${column.type()}</small></span>@endfor</div>
@if(rows.value() == null)@template.part.cause("bad", rows.problem())@else@template.part.rows(rows.value())@endif
