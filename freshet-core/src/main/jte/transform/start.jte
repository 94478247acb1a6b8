@import dev.freshet.app.Folders
@import dev.freshet.http.web.Subject
@import java.util.List
@param Subject subject
@param List<Folders.Info> folders
<form class="card stack narrow" hx-post="${subject.url("transform/start")}">
  <div><h2>Shape it step by step</h2><p class="muted">Filter, rename, join, group or pivot, with a preview after each step. The result is a view of its own, and ${subject.name()} stays as it is. To work in private, add it to a <a href="/projects">project</a> instead.</p></div>
  <div class="row">
    @template.part.folder(subject.folder().name(), folders)
    @template.part.field("Name", "name", subject.info().name().name() + "_shaped")
    <button class="primary">Start</button>
  </div>
</form>
