@import dev.freshet.app.Preview
@import dev.freshet.http.web.Show
@param Preview.Shown shown
@if(shown.lost() != null)
  @template.part.notice(tone = shown.lost() == 0 ? "good" : "warn", text = Show.count(shown.lost(), "stored row") + " would go and not come back.")
@endif
@template.part.rows(shown.rows())
<p class="caption">Showing ${Show.count(shown.rows().rows().size(), "row")}. Nothing was changed.</p>
