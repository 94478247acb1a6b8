@import dev.freshet.engine.Page
@import java.util.Map
@param Map<String, Page> values
<div class="chips">
  @if(values.isEmpty())<span class="muted">There are no checkpoints.</span>@endif
  @for(var value : values.entrySet())<span class="chip">${value.getKey()} is now ${value.getValue().rows().isEmpty() ? "null" : String.valueOf(value.getValue().rows().get(0).get(0))}</span>@endfor
</div>
