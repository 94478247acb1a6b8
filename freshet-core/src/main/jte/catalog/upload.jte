@import dev.freshet.app.Folders
@import dev.freshet.app.Uploads
@import dev.freshet.definition.DatasetName
@import dev.freshet.definition.FileOptions
@import dev.freshet.http.web.Attempt
@import dev.freshet.http.web.Show
@import gg.jte.models.runtime.JteModel
@import java.util.List
@param Uploads.Upload upload
@param DatasetName name
@param boolean reload
@param boolean append
@param boolean sheet
@param FileOptions was
@param List<Folders.Info> folders
@param Attempt<JteModel> preview
!{String url = "/uploads/" + upload.id();}
<header class="page">
  <div><nav class="crumbs"><a href="/catalog">Catalog</a><a href="/add">Add dataset</a></nav><h1>${upload.file()}</h1><p>${Show.count(upload.bytes(), "byte")}. Check how it is read, and correct any guess that is wrong.</p></div>
  @template.part.action(url + "/discard", "Discard")
</header>
<form class="stack loose" hx-post="${url}/load">
  <section class="card stack">
    <div class="row">
      @if(reload)
        <input type="hidden" name="folder" value="${name.folder()}"><input type="hidden" name="name" value="${name.name()}"><input type="hidden" name="reload" value="true">
        @if(append)<input type="hidden" name="append" value="true">@endif
        <p class="grow">${append ? "Its rows are added to those of" : "Its rows take the place of those of"} @template.part.link(name).</p>
      @else
        @template.part.folder(name.folder(), folders)
        @template.part.field(label = "Name", name = "name", value = name.name(), required = true)
        @template.part.field(label = "Keep a sample of", name = "sample", example = "All rows")
      @endif
      <button class="primary">${!reload ? "Load" : append ? "Append" : "Reload"}</button>
    </div>
    @if(!reload)<small>A new folder is yours alone, and the admins', until you share it.</small>@endif
  </section>
  <section class="card stack" hx-post="${url}/preview" hx-trigger="change" hx-target="#guesses" hx-sync="this:queue last">
    <div class="row compact">
      @if(sheet)
        @template.part.field("Sheet", "sheet", was.sheet(), "Guessed")
      @else
        @template.part.field("Delimiter", "delimiter", was.delimiter(), "Guessed")
        @template.part.field("Encoding", "encoding", was.encoding(), "UTF-8")
      @endif
      @template.part.field("Cells", "range", was.range(), "Like B3:F")
      @template.part.field("Header row", "header_row", was.headerRow(), "Guessed")
      @template.part.field("Footer rows", "skip_footer", was.skipFooter(), "None")
      @template.part.choice("Decimal mark", "decimal", was.decimal(), List.of("", "Guessed", ".", "Point", ",", "Comma"))
      @template.part.field("Date format", "date_format", was.dateFormat(), "Like DD/MM/YYYY")
    </div>
    @if(append)<small>For an appended file, a blank option or a guessed type keeps the dataset's setting. Enter 0 for no footer rows.</small>@endif
    <p class="problem notice bad" role="alert" hidden="${preview.problem() == null}">${preview.problem()}</p>
    <div id="guesses">${preview.value()}</div>
  </section>
</form>
