@import dev.freshet.http.web.Assets
@param String name
<svg class="icon" aria-hidden="true"><use href="${Assets.url("icons.svg")}#${name}"/></svg>
