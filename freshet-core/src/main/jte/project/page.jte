@import dev.freshet.app.Datasets
@import dev.freshet.app.Folders
@import dev.freshet.definition.DatasetName
@import dev.freshet.http.web.DiscoverPage
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.registry.SavedCharts
@import gg.jte.Content
@import java.util.List
@param Folders.Info project
@param List<Datasets.Info> datasets
@param List<DatasetName> catalog
@param List<SavedCharts.Saved> charts
@param Content schedules
@param Content members
!{boolean manages = project.right() == Right.MANAGE; boolean updates = project.right().includes(Right.UPDATE); String url = To.project(project.name());}
<header class="page">
  <div><nav class="crumbs"><a href="/projects">Projects</a></nav><h1>${project.name()}</h1></div>
  <div class="actions">
    @if(manages)@template.part.action(To.folder(project.name()) + "/remove", "Remove project", "danger", "Remove " + project.name() + " with its datasets and charts? The catalog stays as it is.")@endif
    @if(updates && !datasets.isEmpty())@template.part.update(project.name(), "Update project", null, false)@endif
  </div>
</header>
@for(Datasets.Info dataset : datasets)@if(dataset.updateWaiting())@template.project.waiting(dataset, updates)@endif@endfor
<section class="card flush">
  <header><h2>Datasets</h2></header>
  @if(datasets.isEmpty())<p class="none">No datasets yet. Add one from the catalog: the project gets its own version at once.</p>@endif
  @for(Datasets.Info dataset : datasets)@template.project.dataset(dataset, project.right())@endfor
  @if(manages && !catalog.isEmpty())
    <form class="footer row" hx-post="${url}/datasets">
      <label class="field"><span>From the catalog</span><select name="dataset">@template.part.options(catalog)</select></label>
      @template.part.field("Logical name", "as", null, "The same")
      <button class="primary">Add to project</button>
    </form>
  @endif
</section>
@if(!charts.isEmpty())
  <div class="columns">
    @for(SavedCharts.Saved saved : charts)
      <section class="card stack">
        <div class="actions">
          <h2 class="grow"><a href="${DiscoverPage.link(saved.chart(), saved.chart().picks())}">${saved.name()}</a></h2>
          @if(manages)<button class="quiet icon" hx-post="${To.of(url + "/charts/remove", "chart", saved.name())}" hx-confirm="Remove the chart ${saved.name()}?" aria-label="Remove">@template.part.icon("close")</button>@endif
        </div>
        <div hx-get="${DiscoverPage.with("/charts", saved.chart(), saved.chart().picks())}" hx-trigger="load"><div class="plot"></div></div>
      </section>
    @endfor
  </div>
@endif
${schedules}
${members}
