@import dev.freshet.app.History
@import dev.freshet.http.web.Pager
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@import java.util.List
@param Subject subject
@param List<History.Entry> versions
@param Pager pager
@if(versions.isEmpty())
  @template.dataset.unloaded(subject)
@else
  <section class="card stack" id="changes" aria-live="polite"></section>
  <section class="card flush">
    <div class="scroll"><table>
      <thead><tr><th>Version</th><th>Made</th><th>By</th><th class="num">Inserted</th><th class="num">Updated</th><th class="num">Deleted</th><th class="num">Rows</th><th></th></tr></thead>
      <tbody>
      @for(History.Entry entry : versions)
        !{boolean current = pager.page() == 1 && entry == versions.get(0);}
        <tr>
          <td><strong>${entry.version()}</strong>@if(current) <span class="tag good">Current</span>@endif</td>
          <td>@template.part.moment(entry.time())</td>
          <td>${Show.sentence(entry.operation())}${entry.restores() == null ? "" : " to " + entry.restores()}</td>
          <td class="num">${Show.number(entry.inserted())}</td><td class="num">${Show.number(entry.updated())}</td><td class="num">${Show.number(entry.deleted())}</td><td class="num">${Show.number(entry.rows())}</td>
          <td class="row-actions">
            @if(subject.manageable() && !current)@template.part.action(To.of(subject.url("rollback"), "version", entry.version()), "Roll back", "small", "Go back to version " + entry.version() + "? Rows, columns and state return, and views follow. No version is lost.")@endif
            <button class="small" hx-get="${To.of(subject.url("changes"), "version", entry.version())}" hx-target="#changes" hx-swap="innerHTML show:top">Changed rows</button>
          </td>
        </tr>
      @endfor
      </tbody>
    </table></div>
    @template.part.pager(pager, "version")
  </section>
@endif
