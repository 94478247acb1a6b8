@import dev.freshet.http.web.Show
@import java.time.Instant
@param Instant time
@if(time == null)<span class="muted">–</span>@else<time datetime="${time.toString()}">${Show.relative(time)}</time>@endif
