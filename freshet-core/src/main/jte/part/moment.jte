@import dev.freshet.http.web.Show
@import java.time.Instant
@import java.time.ZoneId
@param Instant time
<time datetime="${time.toString()}" data-exact>${Show.time(time, ZoneId.systemDefault())}</time>
