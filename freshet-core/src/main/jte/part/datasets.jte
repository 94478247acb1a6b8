@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Show
@import java.util.List
@param List<Datasets.Info> datasets
<div class="scroll">
  <table>
    <thead><tr><th>Dataset</th><th>State</th><th class="wide">Kind</th><th class="num">Rows</th><th>Updated</th><th class="wide">Next</th></tr></thead>
    <tbody>
    @for(Datasets.Info dataset : datasets)
      <tr>
        <td>@template.part.link(dataset.name())</td>
        <td class="tight">@template.part.state(dataset)</td>
        <td class="wide muted">${Show.title(dataset.kind())}</td>
        <td class="num">${Show.number(dataset.rows())}</td>
        <td>@template.part.time(time = dataset.lastUpdate() == null ? null : dataset.lastUpdate().time())</td>
        <td class="wide">@template.part.time(dataset.nextUpdate())</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
