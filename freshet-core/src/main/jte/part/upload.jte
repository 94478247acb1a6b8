@import gg.jte.Content
@param String url
@param Content more = null
<form hx-post="${url}" hx-encoding="multipart/form-data" hx-trigger="change from:find [type=file]" class="stack">
  ${more}
  <label class="drop">
    @template.part.icon("upload")
    <strong>Choose a file, or drop it here</strong>
    <small>CSV, TSV, Excel, Parquet or JSON Lines. You see a preview before anything is loaded.</small>
    <input type="file" name="file" aria-label="File">
    <progress max="100" hidden></progress>
  </label>
</form>
