@import dev.freshet.http.web.To
@import java.util.List
@param String title
@param List<String> tables
@param String connection
@param String none
<aside class="card pane" data-filtered>
  <h2>${title}</h2>
  @if(tables.isEmpty())
    <p class="muted">${none}</p>
  @else
    <input type="search" placeholder="Filter" aria-label="Filter the list" data-filter>
    <div class="list">
      @for(String table : tables)
        <button type="button" draggable="true" data-item="${table}" data-select="${To.of("/editor/select", "connection", connection, "table", table)}">${table}</button>
      @endfor
    </div>
    <small>Click or drag one to start a SELECT.</small>
  @endif
</aside>
