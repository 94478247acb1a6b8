@import dev.freshet.definition.DatasetName
@import dev.freshet.http.web.To
@import java.util.List
@import java.util.stream.Stream
@param List<DatasetName> datasets
@param List<DatasetName> searchable
<header class="page"><div><h1>Discover</h1><p>Search a dataset, narrow it by its values, and chart what is left.</p></div></header>
@if(datasets.isEmpty())
  <section class="card">@template.part.empty(title = "Nothing to discover yet", text = "Once there is a dataset, you can search and chart it here.", actions = @`<a class="button" href="/catalog">Open the catalog</a>`)</section>
@else
  <section class="card stack narrow" data-filtered>
    <input type="search" placeholder="Choose a dataset" aria-label="Filter datasets" data-filter autofocus>
    <div class="tree">
      @for(DatasetName name : Stream.concat(searchable.stream(), datasets.stream()).distinct().toList())
        <a href="${To.of("/discover", "dataset", name)}" data-item="${name.toString()}"><span>${name.toString()}</span>@if(searchable.contains(name))<small class="tag good">Searchable</small>@endif</a>
      @endfor
    </div>
  </section>
@endif
