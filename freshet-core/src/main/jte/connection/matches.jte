@import dev.freshet.app.Connections
@import java.util.List
@param List<Connections.Match> matches
<div class="chips">
  @if(matches.isEmpty())<span class="muted">No table matches.</span>@endif
  @for(Connections.Match match : matches)<span class="chip">${match.table()} <small>${match.columns().isEmpty() ? "no such column" : String.join(", ", match.columns())}</small></span>@endfor
</div>
