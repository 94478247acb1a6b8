@import dev.freshet.app.Preview
@import dev.freshet.definition.Step
@import dev.freshet.http.web.Attempt
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.StepForm
@import dev.freshet.http.web.StepPages
@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@import java.util.List
@param Subject subject
@param int after
@param Attempt<Preview.Shown> rows
@param StepPages.Editing editing
!{List<Step> steps = subject.definition().steps(); String url = subject.url("transform"); String seen = StepPages.fingerprint(steps);}
<div class="with-pane wide">
  <section class="card pane stack">
    <h2>Steps</h2>
    <ol class="recipe">
      <li aria-current="${after == 0 ? "step" : null}"><a href="${To.of(url, "after", 0)}"><strong>Source</strong><small>${subject.definition().from() == null ? Show.origin(subject.info()) : subject.definition().from().toString()}</small></a></li>
      @for(int i = 0; i < steps.size(); i++)
        <li aria-current="${after == i + 1 ? "step" : null}">
          <a href="${To.of(url, "after", i + 1)}"><strong>${i + 1}. ${StepForm.of(steps.get(i)).label()}</strong><small>${StepForm.summary(steps.get(i))}</small></a>
          <div class="tools">
            <a class="button quiet icon" href="${To.of(url, "edit", i)}" aria-label="Edit step ${i + 1}" title="Edit">@template.part.icon("edit")</a>
            <button class="quiet icon" disabled="${i == 0}" hx-post="${To.of(url + "/move", "index", i - 1, "seen", seen)}" aria-label="Move step ${i + 1} up" title="Move up">@template.part.icon("up")</button>
            <button class="quiet icon" disabled="${i == steps.size() - 1}" hx-post="${To.of(url + "/move", "index", i, "seen", seen)}" aria-label="Move step ${i + 1} down" title="Move down">@template.part.icon("down")</button>
            <button class="quiet icon" hx-post="${To.of(url + "/remove", "index", i, "seen", seen)}" aria-label="Remove step ${i + 1}" title="Remove">@template.part.icon("close")</button>
          </div>
        </li>
      @endfor
    </ol>
    <div class="actions">
      <details class="menu left">
        <summary class="button">Add step @template.part.icon("down")</summary>
        <div>@for(StepForm form : StepForm.values())<a href="${To.of(url, "after", after, "kind", form)}">${form.label()}</a>@endfor</div>
      </details>
      @template.part.action(url + "/apply", "Apply steps", subject.info().stale() || !subject.loaded() ? "primary" : "")
    </div>
    <small>Steps are saved as you go. The stored rows change when you apply them, or at the next update.</small>
  </section>
  <div class="stack loose">
    @if(editing != null)@template.transform.form(url, seen, editing)@endif
    <section class="card stack" id="rows" aria-live="polite">
      <h2>${after == 0 ? "Before any step" : "After step " + after}</h2>
      @if(rows.value() == null)@template.part.notice("bad", rows.problem())@else@template.part.preview(rows.value())@endif
    </section>
  </div>
</div>
