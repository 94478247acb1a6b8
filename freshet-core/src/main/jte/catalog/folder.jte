@import dev.freshet.app.Folders
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import gg.jte.Content
@import java.util.List
@param Folders.Info folder
@param List<Folders.Info> folders
@param Content schedules
@param Content access
<header class="page">
  <div><nav class="crumbs"><a href="/catalog">Catalog</a><a href="${To.listing(folder)}">${folder.name()}</a></nav><h1>Folder settings</h1></div>
  @if(folder.right() == Right.MANAGE)@template.part.action(To.folder(folder.name()) + "/remove", "Remove folder", "danger", "Remove " + folder.name() + " with its subfolders, their datasets and all stored rows? This cannot be undone.")@endif
</header>
<form class="card" hx-post="${To.folder(folder.name())}">
  <fieldset class="stack" disabled="${folder.right() != Right.MANAGE}">
    <div class="row top">
      @template.part.field(label = "Parent folder", name = "parent", value = folder.parent(), list = "parents", hint = "Its updates and grants reach this one too.")
      <datalist id="parents">@template.part.options(folders.stream().filter(other -> !other.project() && !other.equals(folder)).map(Folders.Info::name).toList())</datalist>
      @template.part.choice("In the global update", "in_global_update", folder.definition().inGlobalUpdate(), List.of("", "As its parent, or else yes", "true", "Yes", "false", "No"))
      @template.part.choice("Consistent", "consistent", folder.definition().consistent(), List.of("", "As its parent, or else no", "true", "Yes", "false", "No"), "A run reads its tables from one snapshot.")
    </div>
    <div class="actions"><button class="primary">Save</button></div>
  </fieldset>
</form>
${schedules}
${access}
