@import dev.freshet.definition.Column
@import dev.freshet.definition.ColumnType
@import dev.freshet.definition.Incremental
@import dev.freshet.http.web.Subject
@import java.util.List
@import java.util.Map
@param Subject subject
!{Incremental was = subject.definition().incremental(); boolean script = was != null && was.isScript(); boolean cursor = was != null && !script;}
<fieldset class="card stack">
  <legend>How an incremental update finds the changes</legend>
  <div class="options">
    <label class="option"><input type="radio" name="strategy" value="detect" checked="${was == null}"><span>Detect<small>Always exact, with nothing to set. A rule of the connection may give it a cursor.</small></span></label>
    <label class="option"><input type="radio" name="strategy" value="cursor" checked="${cursor}"><span>Cursor<small>Read rows at or past the last value of a column that each edit moves.</small></span></label>
    <label class="option"><input type="radio" name="strategy" value="script" checked="${script}"><span>Script<small>Your own delete and insert queries, such as for the last four days.</small></span></label>
  </div>
  <div class="stack" data-when="strategy=detect">@template.settings.preview(subject, "plan", "Preview the next update")</div>
  <div class="stack" data-when="strategy=cursor">
    @if(subject.loaded())
      @template.part.checks("Cursor column", "cursor", subject.info().columns().stream().filter(column -> column.type().isPointInTime() || column.type().isNumber() || column.type().equals(ColumnType.TEXT)).map(Column::name).toList(), cursor ? was.cursor() : List.of())
    @else
      @for(String column : cursor ? was.cursor() : List.of(""))@template.part.field("Cursor column", "cursor", column, "modified_at")@endfor
    @endif
    <div class="row top">
      @template.part.field("Lookback", "lookback", cursor ? was.lookback() : null, "1h for times, else 0", "How far before the saved value it starts to read.")
      @template.part.field("Reconcile keys", "reconcile", cursor ? was.reconcile() : null, "always", "Finds deleted rows: always, never, or a period like 1d.")
    </div>
    @template.settings.preview(subject, "cursor", "Preview cursor")
  </div>
  <div class="stack" data-when="strategy=script">
    <div class="stack" data-scope>
      @template.part.sql("Delete: stored rows that match a row of this query go", "delete", script ? was.delete() : "", 3)
      @template.settings.preview(subject, "delete", "Preview delete")
    </div>
    <div class="stack" data-scope>
      @template.part.sql("Insert: then the rows of this query are added", "insert", script ? was.insert() : "", 3)
      @template.settings.preview(subject, "insert", "Preview insert")
    </div>
    <fieldset class="field stack" data-scope>
      <legend>Checkpoints</legend>
      <div class="stack" data-rows>
        @for(var checkpoint : (script && !was.checkpoint().isEmpty() ? was.checkpoint() : Map.of("", "")).entrySet())
          <div class="row"><input class="short code" name="checkpoint" value="${checkpoint.getKey()}" placeholder="YEAR" aria-label="Checkpoint name"><input class="code" name="checkpoint_sql" value="${checkpoint.getValue().replace('\n', ' ')}" placeholder="select max(year) from trade" aria-label="Checkpoint query">@template.part.rowButtons()</div>
        @endfor
      </div>
      <small>In the queries, $(YEAR) is the value that this checkpoint had in the last update. $(last_update_time) needs none.</small>
      @template.settings.preview(subject, "checkpoint", "Preview checkpoints")
    </fieldset>
  </div>
</fieldset>
