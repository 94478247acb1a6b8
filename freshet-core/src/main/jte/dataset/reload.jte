@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@param Subject subject
<section class="card stack narrow">
  <h2>Load a newer file</h2>
  @template.part.upload(url = To.of("/uploads", "as", subject.name()), more = @`
    <div class="options">
      <label class="option"><input type="radio" name="append" value="" checked><span>Replace<small>The file's rows take the place of all rows.</small></span></label>
      <label class="option"><input type="radio" name="append" value="true"><span>Append<small>Add its rows. If a file of the same name was loaded, you are asked before its rows are replaced.</small></span></label>
    </div>
  `)
</section>
