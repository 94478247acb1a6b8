@import dev.freshet.http.web.Show
@import dev.freshet.registry.Journal
@import java.util.List
@param List<Journal.Entry> changes
@param String older
<section class="card flush">
  <div class="scroll"><table>
    <thead><tr><th>When</th><th>Who</th><th>Change</th><th>Detail</th></tr></thead>
    <tbody>
    @for(Journal.Entry change : changes)
      <tr><td>@template.part.moment(change.time())</td><td>${change.who()}</td><td>${Show.sentence(change.action())} ${change.kind()} <strong>${change.name()}</strong></td><td class="muted">${change.detail()}</td></tr>
    @endfor
    </tbody>
  </table></div>
  @if(older != null)<nav class="pager"><span></span><a class="button small" href="${older}">Older</a></nav>@endif
</section>
