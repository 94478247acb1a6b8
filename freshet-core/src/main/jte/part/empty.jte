@import gg.jte.Content
@param String title
@param String text
@param Content actions = null
<div class="empty">
  <h2>${title}</h2>
  <p>${text}</p>
  @if(actions != null)<div class="actions">${actions}</div>@endif
</div>
