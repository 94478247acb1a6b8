@import dev.freshet.http.web.Show
@param String tone
@param String text
<p class="notice ${tone}" role="${tone.equals("bad") ? "alert" : "status"}">${Show.sentence(text)}</p>
