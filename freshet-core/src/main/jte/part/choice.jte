@import dev.freshet.http.web.Show
@import java.util.List
@param String label
@param String name
@param Object value
@param List<String> options
@param String hint = null
<%-- The options alternate: a value, then its label. --%>
<label class="field">
  <span>${label}</span>
  <select name="${name}">
    @for(int i = 0; i < options.size(); i += 2)
      @if(options.get(i).isEmpty())
        <option value="" selected="${Show.text(value).isEmpty()}">${options.get(i + 1)}</option>
      @else
        <option value="${options.get(i)}" selected="${options.get(i).equals(Show.text(value))}">${options.get(i + 1)}</option>
      @endif
    @endfor
  </select>
  @if(hint != null)<small>${hint}</small>@endif
</label>
