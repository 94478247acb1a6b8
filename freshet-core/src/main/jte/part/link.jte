@import dev.freshet.definition.DatasetName
@import dev.freshet.http.web.To
@param DatasetName name
<a class="name" href="${To.dataset(name)}"><span class="muted">${name.folder()}.</span>${name.name()}</a>
