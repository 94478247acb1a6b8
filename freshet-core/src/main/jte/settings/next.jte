@import dev.freshet.engine.Page
@import dev.freshet.strategy.Explanation
@param Explanation plan
@param Page newest
@template.part.plan(plan)
@if(newest != null)<h3>The stored rows that are furthest along</h3>@template.part.rows(newest)@endif
