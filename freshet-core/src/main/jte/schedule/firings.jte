@import dev.freshet.http.web.Attempt
@import java.util.List
@param Attempt<List<String>> firings
@if(firings.value() == null)
  <p class="muted">${firings.problem()}</p>
@elseif(firings.value().isEmpty())
  <p class="muted">It would never fire.</p>
@else
  <ol class="firings">@for(String firing : firings.value())<li>${firing}</li>@endfor</ol>
@endif
