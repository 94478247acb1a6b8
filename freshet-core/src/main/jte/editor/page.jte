@import dev.freshet.http.web.EditorPages
@import dev.freshet.http.web.To
@param EditorPages.Draft draft
!{boolean view = draft.connection() == null; String kind = view ? "view" : "query table";}
<header class="page">
  <div>
    <nav class="crumbs">@if(view)<a href="/catalog">Catalog</a>@else<a href="/connections">Connections</a><a href="${To.connection(draft.connection())}">${draft.connection()}</a>@endif</nav>
    <h1>${draft.exists() ? "Edit " + draft.folder() + "." + draft.name() : "New " + kind}</h1>
    <p>${view ? "In DuckDB's SQL, over other datasets. It follows each of their changes." : "In the source's own SQL. It runs there, and its rows are copied."}</p>
  </div>
</header>
<div class="with-pane">
  @template.part.tables(view ? "Datasets" : "Tables", draft.tables(), draft.connection(), view ? "There are no datasets to read yet." : "Synchronise the connection to list its tables.")
  <div class="stack loose">
    <form class="card stack" hx-post="/editor">
      @if(!view)<input type="hidden" name="connection" value="${draft.connection()}">@endif
      @if(draft.exists())
        <input type="hidden" name="exists" value="true"><input type="hidden" name="folder" value="${draft.folder()}"><input type="hidden" name="name" value="${draft.name()}">
      @else
        <div class="row">
          @template.part.field(label = "Name", name = "name", example = view ? "revenue_by_month" : "order_lines")
          @template.part.folder(draft.folder(), draft.folders(), view ? "Folder" : "Schema (folder)")
        </div>
      @endif
      @template.part.sql("SQL", "sql", draft.sql(), 12)
      @if(!view)
        <label class="check"><input type="checkbox" name="subquery" checked="${draft.subquery()}"><span>Use Subquery<small>Selection rules and cursors name the query's output columns. Without it, they join the query's own WHERE.</small></span></label>
      @endif
      <div class="actions">
        <button type="button" hx-post="/editor/validate" hx-target="#result">Validate</button>
        <button type="button" hx-post="/editor/preview" hx-target="#result" data-run>Preview</button>
        @if(view)<button type="button" hx-post="/editor/plan" hx-target="#result">Plan</button>@endif
        <span class="grow"></span>
        <button>Save</button>
        <button class="primary" name="load" value="true">Save and load</button>
      </div>
    </form>
    <section class="card stack" id="result" aria-live="polite"></section>
  </div>
</div>
