@import dev.freshet.http.web.Show
@param Enum<?> state
<span class="badge ${Show.tone(state)}">${Show.state(state)}</span>
