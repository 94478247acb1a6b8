@import dev.freshet.definition.Column
@import dev.freshet.definition.DatasetDefinition
@import dev.freshet.definition.Policy
@import dev.freshet.definition.YamlWriter
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import gg.jte.Content
@import java.util.List
@import java.util.Map
@param Subject subject
@param Content schedules
!{DatasetDefinition was = subject.definition(); boolean sourced = was.connection() != null;}
@if(subject.manageable() && !was.equals(DatasetDefinition.none()))
  <form class="stack loose" hx-post="${subject.url("settings")}">
    <fieldset class="card stack">
      <legend>During a folder or global update</legend>
      <div class="options">
        <label class="option"><input type="radio" name="policy" value="" checked="${was.policyOrDefault() == Policy.INCREMENTAL}"><span>Incremental<small>Full the first time, and then only the changes.</small></span></label>
        <label class="option"><input type="radio" name="policy" value="full" checked="${was.policy() == Policy.FULL}"><span>Always full<small>Read everything, every time.</small></span></label>
        <label class="option"><input type="radio" name="policy" value="once" checked="${was.policy() == Policy.ONCE}"><span>Only once<small>Full the first time, and skipped after.</small></span></label>
      </div>
    </fieldset>
    @if(sourced)@template.settings.strategy(subject)@endif
    <details class="card fold">
      <summary>Key, rows and limits</summary>
      <div class="stack">
        @template.part.checks("Key", "key", subject.info().columns().stream().map(Column::name).toList(), was.key(), sourced ? "With none chosen, the source's primary key." : null)
        <div class="row top">
          @if(!was.derivesFromDatasets())
            @template.part.field("Only rows where", "where", was.where(), "All rows")
            @template.part.field("Keep a sample of", "sample", was.sample(), "All rows")
            @template.part.choice("Rows that leave the source", "keep_deleted", was.keepsDeleted() ? "true" : "", List.of("", "Are deleted", "true", "Stay, marked as deleted"))
            @template.part.field("Refuse to lose more than", "max_shrink", was.maxShrink(), "90%")
          @else
            @template.part.choice("When its inputs change", "follow", was.followsInputs() ? "" : "false", List.of("", "Follow them", "false", "Wait to be updated"))
          @endif
          @template.part.choice("Search index", "search", was.keepsSearchIndex() ? "true" : "", List.of("", "None", "true", "Keep one"))
        </div>
        <div class="row top">
          @template.part.field("Retries", "retries", was.retries(), "0", "After a passing fault.")
          @template.part.field("Timeout", "timeout", was.timeout(), "None", "Like 30m or 2h.")
          @template.part.field("Stale after", "stale_after", was.staleAfter(), "Two missed firings", "Without an update, like 26h, or never.")
          @template.part.field("Keep versions for", "keep_versions", was.keepVersions(), "7d")
        </div>
        @if(sourced)
          <div class="row top">
            @template.part.field("Lock timeout", "lock_timeout", was.lockTimeout(), "1m", "The maximum wait for a lock in the source.")
            @template.part.field("Stall timeout", "stall_timeout", was.stallTimeout(), "30m", "The maximum time without data from the source.")
            @template.part.choice("Row-level security", "row_security", Show.word(was.rowSecurity()), List.of("", "As its connection", "refuse", "Refuse such a table", "allow", "Copy the visible rows"))
          </div>
        @endif
      </div>
    </details>
    <div class="actions"><button class="primary">Save settings</button></div>
  </form>
@endif
${schedules}
@if(!was.equals(DatasetDefinition.none()))
  <details class="card fold" open="${!subject.manageable()}"><summary>Definition, as YAML</summary><pre>${YamlWriter.write(Map.of(subject.name(), was))}</pre></details>
@endif
