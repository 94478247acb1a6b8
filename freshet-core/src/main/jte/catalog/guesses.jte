@import dev.freshet.definition.Column
@import dev.freshet.definition.TypeOverride
@import dev.freshet.engine.Page
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.UploadPages
@import java.util.Map
@import java.util.stream.Stream
@param Page rows
@param Map<String, TypeOverride> types
<div class="grid" tabindex="0" role="region" aria-label="Rows">
  <table>
    <thead><tr>
      @for(Column column : rows.columns())
        !{String chosen = Show.text(types.get(column.name()));}
        <th class="${column.type().isNumber() ? "num" : null}">${column.name()}
          <input type="hidden" name="column" value="${column.name()}">
          <select name="type" aria-label="Type of ${column.name()}">
            <option value="">${chosen.isEmpty() ? column.type() + " (guessed)" : "Guess"}</option>
            @template.part.options(Stream.concat(UploadPages.TYPES.stream(), Stream.of(chosen)).filter(type -> !type.isEmpty()).distinct().toList(), chosen)
          </select>
        </th>
      @endfor
    </tr></thead>
    @template.part.cells(rows)
  </table>
</div>
<p class="caption">The first ${Show.count(rows.rows().size(), "row")}. Types are checked on the whole file.</p>
