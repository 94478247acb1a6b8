@import dev.freshet.http.web.Show
@param String label
@param String name
@param Object value = null
@param String example = null
@param String hint = null
@param String type = "text"
@param boolean required = false
@param String list = null
<label class="field">
  <span>${label}</span>
  <input type="${type}" name="${name}" value="${Show.text(value)}" placeholder="${example}" required="${required}" list="${list}" autocomplete="${type.equals("password") ? "new-password" : "off"}" spellcheck="false">
  @if(hint != null)<small>${hint}</small>@endif
</label>
