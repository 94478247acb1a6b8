@import dev.freshet.definition.ConnectionDefinition
@import dev.freshet.definition.TypeDefaults
@import dev.freshet.http.web.Show
@import java.util.List
@param ConnectionDefinition was
@template.part.field(label = "URL", name = "url", value = was == null ? null : was.url(), example = "postgresql://localhost:5432/shop", hint = "Also mysql://, mariadb://, any jdbc: URL, or the path of a SQLite file on the server.", required = true)
<div class="row top">
  @template.part.field(label = "User", name = "user", value = was == null ? null : was.user(), hint = "It needs only to read.")
  @template.part.field(label = "Password", name = "password", type = "password", example = was == null || was.password() == null ? null : "Unchanged", hint = "Stored encrypted. Or write $" + "{env:NAME}.")
  @template.part.field(label = "Most connections", name = "max_connections", value = was == null ? null : was.maxConnections(), example = "4")
</div>
!{ConnectionDefinition shown = was == null ? ConnectionDefinition.of("", null, null) : was;}
<details class="fold">
  <summary>Time zone, security and types</summary>
  <div class="stack">
    @template.part.field("Time zone", "time_zone", shown.timeZone(), "The server's", "The zone in which the source evaluates queries and views, like Europe/Berlin.")
    <div class="row top">
      @template.part.choice("Row-level security", "row_security", Show.word(shown.rowSecurity()), List.of("", "Refuse such tables", "allow", "Copy the visible rows"))
      @template.part.choice("Reads that block writers", "block_writers", Show.word(shown.blockWriters()), List.of("", "Refuse", "allow", "Allow"))
    </div>
    !{TypeDefaults types = shown.typeDefaults() == null ? TypeDefaults.NONE : shown.typeDefaults();}
    <div class="row top">
      @template.part.field("Type of unconstrained numerics", "numeric", types.numeric(), "Chosen from the data", "Like decimal(38,9) round.")
      @template.part.field("Type of arrays", "array", types.array(), "The default", "Like json.")
    </div>
  </div>
</details>
<div id="tested"></div>
