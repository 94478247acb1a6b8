@import dev.freshet.app.Verify
@import dev.freshet.http.web.RunPages
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@import dev.freshet.store.Mismatch
@import java.util.stream.Collectors
@param Subject subject
@param Verify.Finding found
@param String where
<div class="actions">
  <div class="title grow">@template.part.badge(found.state())<span>${Show.count(found.rows(), "row")} compared</span></div>
  @if(found.state() == Verify.Verdict.DIFFERENT)<button hx-post="${To.of(subject.url("verify"), "repair", true)}" hx-include="#verify" hx-target="#verdict">Repair</button>@endif
  @if(found.state() == Verify.Verdict.FAILED && RunPages.requiresForce(found.message()))<button class="danger" hx-post="${To.of(subject.url("verify"), "repair", true, "force", true, "where", where)}" hx-target="#verdict" hx-confirm="${found.message()}">Repair anyway</button>@endif
</div>
@if(found.message() != null)@template.part.cause(tone = found.state() == Verify.Verdict.FAILED ? "bad" : "idle", text = found.message())@endif
@if(!found.examples().isEmpty())
  <p class="muted">${Show.number(found.missing())} missing, ${Show.number(found.extra())} extra, ${Show.number(found.different())} different.${found.state() == Verify.Verdict.DIFFERENT ? " If the source has only moved on, an update is enough." : ""}</p>
  <div class="grid"><table>
    <thead><tr><th>Row</th><th>Is</th><th>Stored → source</th></tr></thead>
    <tbody>
    @for(Mismatch.Example example : found.examples())
      <tr>
        <td>${Show.cell(example.key().entrySet().stream().map(part -> part.getKey() + " = " + part.getValue()).collect(Collectors.joining(", ")))}</td>
        <td>${Show.title(example.kind())}</td>
        <td>@for(Mismatch.Cell cell : example.columns())<div>${Show.cell(cell.name() + ": " + cell.stored() + " → " + cell.source())}</div>@endfor</td>
      </tr>
    @endfor
    </tbody>
  </table></div>
@endif
