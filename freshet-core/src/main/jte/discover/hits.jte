@import dev.freshet.definition.ColumnType
@import dev.freshet.engine.Page
@import dev.freshet.http.web.Attempt
@import dev.freshet.http.web.Show
@import dev.freshet.search.Hits
@import java.util.List
@import java.util.stream.IntStream
@param Attempt<Hits> hits
@if(hits.value() == null)
  @template.part.cause("bad", hits.problem())
@elseif(hits.value().total() == 0)
  <section class="card">@template.part.empty("No row matches", "Try fewer words, or end one with * to match its beginning.")</section>
@else
  !{Page rows = hits.value().rows();}
  !{int title = IntStream.range(0, rows.columns().size()).filter(i -> rows.columns().get(i).type().equals(ColumnType.TEXT)).findFirst().orElse(0);}
  <p class="muted" role="status">${rows.rows().size() < hits.value().total() ? "The first " + rows.rows().size() + " of " : ""}${Show.count(hits.value().total(), "matching row")}</p>
  <div class="cards">
    @for(List<String> row : rows.rows())
      <article class="card">
        <h2>${Show.cell(Show.text(row.get(title)))}</h2>
        <dl>@for(int i = 0; i < Math.min(10, row.size()); i++)@if(i != title && row.get(i) != null)<dt>${rows.columns().get(i).name()}</dt><dd>${Show.cell(row.get(i))}</dd>@endif@endfor</dl>
      </article>
    @endfor
  </div>
@endif
