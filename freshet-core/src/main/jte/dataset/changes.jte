@import dev.freshet.app.History
@import dev.freshet.engine.Page
@param History.Changed changed
@param Page rows
@param int most
<h2>What version ${changed.version()} changed</h2>
@if(changed.newColumns())<p class="muted">It changed the columns, so every row is new.</p>@endif
@template.part.rows(rows)
@if(rows.rows().size() == most)<p class="caption">The first ${most} changes.</p>@endif
