@import java.util.List
@import java.util.stream.Stream
@param String label
@param String name
@param List<String> values
@param List<String> chosen
@param String hint = null
<fieldset class="field">
  <legend>${label}</legend>
  <input type="hidden" name="${name}">
  <div class="chips">
    <%-- Those that are chosen come first, in their order, which may matter. --%>
    @for(String value : Stream.concat(chosen.stream(), values.stream()).distinct().toList())
      <label class="chip"><input type="checkbox" name="${name}" value="${value}" checked="${chosen.contains(value)}">${value}</label>
    @endfor
  </div>
  @if(hint != null)<small>${hint}</small>@endif
</fieldset>
