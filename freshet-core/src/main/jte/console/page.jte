@import java.util.List
@param List<String> datasets
@param String sql
<header class="page"><div><h1>SQL</h1><p>Read-only queries over the datasets, in DuckDB's dialect.</p></div></header>
<div class="with-pane">
  @template.part.tables("Datasets", datasets, null, "There are no datasets to query yet.")
  <div class="stack loose">
    <form class="card stack" hx-post="/sql" hx-target="#result">
      @template.part.sql("Query", "sql", sql, 9)
      <div class="actions"><button class="primary" data-run>Run</button><small>Ctrl+Enter runs. Esc leaves the editor.</small></div>
    </form>
    <section class="card stack" id="result" aria-live="polite"></section>
  </div>
</div>
