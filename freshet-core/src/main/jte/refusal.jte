@import dev.freshet.http.web.Show
@param String title
@param String message
<section class="card">
  @template.part.empty(title = title, text = Show.sentence(message), actions = @`<a class="button" href="/">Go to the overview</a>`)
</section>
