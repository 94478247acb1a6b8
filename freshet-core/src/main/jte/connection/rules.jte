@import dev.freshet.app.Connections
@import dev.freshet.http.web.ConnectionPages
@import dev.freshet.http.web.To
@import java.util.List
@param Connections.Info connection
@param List<ConnectionPages.Applied> rules
!{String url = To.connection(connection.name(), "rules");}
<section class="card flush">
  <header><div><h2>Rules</h2><p>A rule gives matching tables a cursor: a time or number column that grows with each edit. The first rule that fits holds, and a dataset's own setting wins.</p></div></header>
  @if(rules.isEmpty())
    <p class="none">No rules. Changes are detected without them.</p>
  @else
    <div class="scroll"><table>
      <thead><tr><th>Tables</th><th>Cursor</th><th>Lookback</th><th>Matches</th><th></th></tr></thead>
      <tbody>
      @for(ConnectionPages.Applied applied : rules)
        <tr>
          <td class="code">${applied.rule().tables()}</td><td class="code">${applied.rule().cursor()}</td><td>${applied.rule().lookback() == null ? "Default" : applied.rule().lookback().toString()}</td>
          <td>@template.connection.matches(applied.matches())</td>
          <td class="row-actions">@template.part.action(To.of(url + "/remove", "tables", applied.rule().tables(), "cursor", applied.rule().cursor()), "Remove", "small danger")</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  @endif
  <form class="footer stack" hx-post="${url}">
    <div class="row">
      @template.part.field(label = "Tables", name = "tables", example = "order*", required = true)
      @template.part.field(label = "Cursor column", name = "cursor", example = "modified*", required = true)
      @template.part.field(label = "Lookback", name = "lookback", example = "1h")
      <button type="button" hx-post="${url}/preview" hx-target="#matches">Show matches</button>
      <button class="primary">Add rule</button>
    </div>
    <div id="matches"></div>
  </form>
</section>
