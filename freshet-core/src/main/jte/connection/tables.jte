@import dev.freshet.app.Connections
@import dev.freshet.app.Discover
@import dev.freshet.app.Folders
@import dev.freshet.app.SchemaChange
@import dev.freshet.definition.DatasetName
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Inventory
@import java.util.List
@import java.util.Map
@param Connections.Info connection
@param List<Inventory.Table> tables
@param Map<String, DatasetName> copies
@param Discover.Discovery found
@param List<Folders.Info> folders
@if(found != null && found.changes().isEmpty())
  @template.part.notice("good", "Synchronised with " + found.product() + (found.since() == null ? "." : ". Nothing has changed since the last time, " + Show.relative(found.since()) + "."))
@elseif(found != null)
  <section class="card flush" role="status">
    <header><h2>Changed since the last time, ${Show.relative(found.since())}</h2></header>
    <div class="scroll"><table>
      <thead><tr><th>Change</th><th>Table</th><th>Column</th><th>From</th><th>To</th></tr></thead>
      <tbody>@for(SchemaChange change : found.changes())<tr><td class="tight">@template.part.badge(change.change())</td><td>${change.table()}</td><td>${change.column()}</td><td class="muted">${change.from()}</td><td>${change.to()}</td></tr>@endfor</tbody>
    </table></div>
  </section>
@endif
@if(tables.isEmpty())
  <section class="card">
    @template.part.empty(title = connection.discovered() == null ? "Its tables are not listed yet" : "The database shows no tables", text = connection.discovered() == null ? "Synchronise reads the names of its tables and columns, and no rows." : "Check the database's name and the user's privileges.", actions = @`<button class="primary" hx-post="${To.connection(connection.name(), "synchronise")}" hx-target="#tab">List its tables</button>`)
  </section>
@else
  <div class="columns top">
    <form class="card flush" hx-post="${To.connection(connection.name(), "select")}" data-filtered>
      <div class="toolbar"><input type="search" placeholder="Filter ${Show.count(tables.size(), "table")}" aria-label="Filter tables" data-filter><span class="muted" data-count></span></div>
      <div class="scroll tall"><table>
        <thead><tr><th class="tight"><input type="checkbox" aria-label="Select all that are shown" data-check-all></th><th>Table</th><th>Key</th><th></th></tr></thead>
        <tbody>
        @for(Inventory.Table table : tables)
          <tr data-item="${table.name()}">
            <td class="tight"><input type="checkbox" name="table" value="${table.name()}" aria-label="${table.name()}"></td>
            <td><strong>${table.name()}</strong>@if(table.kind() == Inventory.Kind.VIEW) <span class="tag">View</span>@endif@if(copies.containsKey(table.name())) <a class="tag good" href="${To.dataset(copies.get(table.name()))}">Copied</a>@endif</td>
            <td class="muted">${table.key().isEmpty() ? "None" : String.join(", ", table.key())}</td>
            <td class="row-actions"><button type="button" class="small" hx-get="${To.of(To.connection(connection.name(), "table"), "table", table.name())}" hx-target="#table" aria-label="Preview ${table.name()}">Preview</button></td>
          </tr>
        @endfor
        </tbody>
      </table></div>
      <div class="footer row">
        @template.part.folder(copies.values().stream().map(DatasetName::folder).sorted().findFirst().orElse(connection.name()), folders, "Into folder")
        <button class="primary" name="load" value="true">Add and load</button>
        <button>Add only</button>
      </div>
    </form>
    <section class="card stack" id="table" aria-live="polite">@template.part.empty("Columns and first rows", "Preview a table to see what it holds before you copy it.")</section>
  </div>
@endif
