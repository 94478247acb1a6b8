@import dev.freshet.http.web.Show
@import dev.freshet.strategy.Explanation
@param Explanation plan
<dl class="facts">
  <div><dt>Next update</dt><dd>${Show.title(plan.method())}</dd></div>
  <div><dt>Strategy</dt><dd>${Show.sentence(plan.strategy())}</dd></div>
  <div><dt>Key</dt><dd>${plan.key().isEmpty() ? "None" : String.join(", ", plan.key())}</dd></div>
</dl>
@if(plan.reason() != null)@template.part.notice("idle", plan.reason() + ".")@endif
@for(Explanation.Statement statement : plan.statements())<h3>${statement.purpose()}</h3><pre>${statement.sql().strip()}</pre>@endfor
@if(!plan.operators().isEmpty())<h3>Plan</h3><pre>${String.join("\n", plan.operators())}</pre>@endif
@if(!plan.indexes().isEmpty())<h3>An index at the source would help</h3><pre>${String.join("\n", plan.indexes())}</pre>@endif
