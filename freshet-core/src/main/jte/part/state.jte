@import dev.freshet.app.Datasets
@param Datasets.Info dataset
@template.part.badge(dataset.condition())@if(dataset.sample()) <span class="tag">Sample</span>@endif
