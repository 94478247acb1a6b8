@import dev.freshet.app.Folders
@import dev.freshet.definition.DatasetName
@import dev.freshet.definition.Names
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.registry.User
@import java.util.List
@param List<Folders.Info> projects
@param List<DatasetName> datasets
@param User user
<header class="page">
  <div><h1>Projects</h1><p>Private workspaces, with their own versions of the catalog's datasets.</p></div>
  @if(user.role().allows(Right.MANAGE))
    <form class="row" hx-post="/projects"><input name="name" placeholder="Name" aria-label="Project name" required><button class="primary">Create project</button></form>
  @endif
</header>
@if(projects.isEmpty())
  <section class="card">@template.part.empty("No projects yet", "In a project you shape, load and chart datasets without changing the catalog. A copy takes no disk space until it differs.")</section>
@else
  <div class="cards">
    @for(Folders.Info project : projects)
      <a class="card" href="${To.project(project.name())}"><h2>${project.name()}</h2><p class="muted">${Show.count(datasets.stream().filter(name -> Names.same(name.folder(), project.name())).count(), "dataset")} · you may ${project.right().toString()}</p></a>
    @endfor
  </div>
@endif
