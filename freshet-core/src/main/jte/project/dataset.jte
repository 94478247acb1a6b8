@import dev.freshet.app.Datasets
@import dev.freshet.definition.Column
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@param Datasets.Info dataset
@param Right right
!{boolean copy = dataset.kind() == Datasets.Kind.COPY; String url = To.dataset(dataset.name());}
<div class="entry actions">
  <div class="grow">
    <div class="title">@template.part.link(dataset.name())@template.part.state(dataset)</div>
    <small>${Show.origin(dataset)}@if(dataset.rows() != null) · ${Show.count(dataset.rows(), "row")}@endif · ${Show.count(dataset.definition().steps().size(), "step")}@if(!dataset.key().isEmpty()) · key ${String.join(", ", dataset.key())}@endif</small>
  </div>
  <a class="button small" href="${To.of("/discover", "dataset", dataset.name())}">Chart</a>
  @if(right == Right.MANAGE)<a class="button small" href="${url}/transform">Transform</a>@endif
  @if(copy && right.includes(Right.UPDATE))@template.part.action(url + "/load-full", "Load full data", "small")@endif
  @if(right == Right.MANAGE)
    <details class="menu">
      <summary class="button small">Configure for updates</summary>
      <form class="stack" hx-post="${url}/configure">
        @template.part.checks("Key", "key", dataset.columns().stream().map(Column::name).toList(), dataset.definition().key(), "The columns that tell rows apart. They are checked to be unique, now and at each update.")
        <div class="actions"><button class="primary">Set key</button><a href="${url}/settings">Schedules and more</a></div>
      </form>
    </details>
  @endif
  @if(copy && right == Right.MANAGE)
    <details class="menu">
      <summary class="button small">Publish</summary>
      <form class="stack" hx-post="${url}/publish">
        @template.part.field("As a new dataset", "as", null, "folder.name", "Leave it empty to apply the steps to " + Show.text(dataset.origin()) + " itself, for everyone.")
        <div class="actions"><button class="primary">Publish to the catalog</button></div>
      </form>
    </details>
  @endif
</div>
