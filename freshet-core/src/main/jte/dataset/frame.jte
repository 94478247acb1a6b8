@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@import gg.jte.Content
@param Subject subject
@param String tab
@param Content body
!{Datasets.Info info = subject.info();}
<header class="page">
  <div>
    <nav class="crumbs">@if(subject.folder().project())<a href="/projects">Projects</a>@else<a href="/catalog">Catalog</a>@endif<a href="${To.listing(subject.folder())}">${subject.folder().name()}</a></nav>
    <div class="title"><h1>${info.name().name()}</h1>@template.part.state(info)</div>
    <p>${Show.origin(info)}@if(subject.loaded()) · ${Show.count(info.rows(), "row")}@endif@if(info.lastUpdate() != null) · updated @template.part.time(info.lastUpdate().time())@endif</p>
  </div>
  <div class="actions">
    <details class="menu">
      <summary class="button">More @template.part.icon("down")</summary>
      <div>
        <a href="${To.of("/sql", "dataset", subject.name())}">Query in SQL</a>
        <a href="${To.of("/discover", "dataset", subject.name())}">Search and chart</a>
        @if(subject.manageable())
          @if(info.definition().view() != null || info.definition().query() != null)<a href="${To.of("/editor", "dataset", subject.name())}">Edit its SQL</a>@endif
          @if(subject.loaded())@template.part.action(subject.url("clear"), "Clear", "danger", "Empty " + subject.name() + " and reset its state? Its views follow, and its next update is a full one. You can roll this back.")@endif
          @template.part.action(subject.url("remove"), "Remove", "danger", "Remove " + subject.name() + " with all of its versions? This cannot be undone.")
        @endif
      </div>
    </details>
    @if(subject.updatable())@template.part.update(subject.name(), "Update Now", "full")@endif
  </div>
</header>
@if(info.lastFailure() != null)
  <div class="notice bad"><span>${info.lastFailure().message()}</span><a href="/runs/${info.lastFailure().run()}">Run ${info.lastFailure().run()}</a></div>
@elseif(info.stale())
  @template.part.cause("warn", "Stale: " + info.staleBecause() + ".")
@endif
@if(info.updateWaiting())@template.project.waiting(info, subject.updatable())@endif
<nav class="tabs" aria-label="Dataset">
  @for(Subject.Tab entry : subject.tabs())<a href="${subject.url(entry.path())}" aria-current="${entry.path().equals(tab) ? "page" : null}">${entry.label()}</a>@endfor
</nav>
${body}
