@import dev.freshet.app.Connections
@import dev.freshet.app.Datasets
@import dev.freshet.http.web.To
@import java.util.List
@param Connections.Info connection
@param List<Datasets.Info> datasets
<section class="card flush">
  @if(datasets.isEmpty())
    @template.part.empty(title = "No query tables yet", text = "A query table is a dataset that your own SQL reads from this source, such as a join of several tables.", actions = @`<a class="button primary" href="${To.of("/editor", "connection", connection.name())}">Write a query</a>`)
  @else
    @template.part.datasets(datasets)
  @endif
</section>
