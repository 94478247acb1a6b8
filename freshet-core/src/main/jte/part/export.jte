@import dev.freshet.http.web.To
@param String url
<details class="menu">
  <summary class="button">Export @template.part.icon("down")</summary>
  <div>
    <a href="${To.of(url, "format", "xlsx")}">Excel<small>For spreadsheets: no cell is a formula</small></a>
    <a href="${To.of(url, "format", "parquet")}">Parquet<small>With exact types</small></a>
    <a href="${To.of(url, "format", "csv")}">CSV<small>Text that looks like a formula gets a leading '</small></a>
  </div>
</details>
