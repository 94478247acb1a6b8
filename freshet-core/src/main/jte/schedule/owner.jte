@import dev.freshet.http.web.To
@param String owner
@if(owner == null)<a class="name" href="/schedules">Global update</a>@elseif(owner.contains("."))<a class="name" href="${To.dataset(owner, "settings")}">${owner}</a>@else<a class="name" href="${To.folder(owner)}">${owner}</a>@endif
