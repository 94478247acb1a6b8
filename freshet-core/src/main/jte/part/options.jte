@import dev.freshet.http.web.Show
@import java.util.List
@param List<?> values
@param Object chosen = null
@for(Object value : values)<option value="${value.toString()}" selected="${value.toString().equals(Show.text(chosen))}">${value.toString()}</option>@endfor
