@import dev.freshet.app.Datasets
@import dev.freshet.http.web.To
@param Datasets.Info copy
@param boolean accepts
<div class="notice warn">
  <span>An update is waiting for ${copy.name().name()}: ${copy.origin() == null ? "its dataset" : copy.origin().toString()} was reloaded in the catalog. Accepting it applies your steps to the new rows.</span>
  @if(accepts)@template.part.action(To.dataset(copy.name(), "accept"), "Accept", "small primary")@endif
</div>
