@import dev.freshet.engine.Page
@import dev.freshet.http.web.Show
@import java.util.List
@param Page page
<tbody>
@for(List<String> row : page.rows())
  <tr>@for(int i = 0; i < row.size(); i++)@if(row.get(i) == null)<td class="${page.columns().get(i).type().isNumber() ? "null num" : "null"}">null</td>@else<td class="${page.columns().get(i).type().isNumber() ? "num" : null}">${Show.cell(row.get(i))}</td>@endif@endfor</tr>
@endfor
</tbody>
