@import dev.freshet.engine.Page
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.registry.User
@import java.util.List
@param Page rows
@param boolean more
@param double seconds
@param List<String> notices
@param String sql
@param User user
<div class="actions">
  <span class="grow muted">${more ? "The first " : ""}${Show.count(rows.rows().size(), "row")}, in ${Show.seconds(seconds)}</span>
  @if(sql != null && user.role().allows(Right.MANAGE))<a class="button" href="${To.of("/editor", "sql", sql)}">Save as view</a>@endif
  @if(sql != null)@template.part.export(To.of("/sql/export", "sql", sql))@endif
</div>
@for(String notice : notices)@template.part.cause("warn", notice)@endfor
@template.part.rows(rows)
