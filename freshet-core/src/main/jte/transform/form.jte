@import dev.freshet.http.web.StepForm
@import dev.freshet.http.web.StepPages
@import dev.freshet.http.web.UploadPages
@import java.util.Collections
@import java.util.List
@param String url
@param String seen
@param StepPages.Editing editing
<form class="card stack highlight" hx-post="${url}">
  <h2>Step ${editing.index() + 1}: ${editing.form().label()}</h2>
  <input type="hidden" name="kind" value="${editing.form()}"><input type="hidden" name="index" value="${editing.index()}"><input type="hidden" name="seen" value="${seen}">
  @if(editing.step() != null)<input type="hidden" name="replace" value="true">@endif
  <datalist id="Column">@template.part.options(editing.columns())</datalist>
  <datalist id="Type">@template.part.options(UploadPages.TYPES)</datalist>
  <datalist id="Datasets">@template.part.options(editing.datasets())</datalist>
  @for(StepForm.Field field : editing.form().fields())
    !{String value = field.value(editing.step()); List<List<String>> values = field.values(editing.step());}
    @if(field.input() == StepForm.Input.TEXT)
      @template.part.field(field.label(), field.key(), value)
    @elseif(field.input() == StepForm.Input.SQL)
      @template.part.sql(field.label(), field.key(), value, 3)
    @elseif(field.input() == StepForm.Input.COLUMNS)
      @template.part.checks(field.label(), field.key(), editing.columns(), values.stream().map(row -> row.get(0)).toList())
    @elseif(field.input() == StepForm.Input.LIST || field.input() == StepForm.Input.ROWS)
      !{List<String> parts = field.input() == StepForm.Input.LIST ? List.of(field.label()) : field.parts();}
      <fieldset class="field">
        <legend>${field.label()}</legend>
        <div class="stack" data-rows>
          @for(List<String> row : values.isEmpty() ? List.of(Collections.nCopies(parts.size(), "")) : values)
            <div class="row">
              @for(int i = 0; i < parts.size(); i++)
                <input name="${field.key()}${parts.size() == 1 ? "" : "" + i}" value="${row.get(i)}" placeholder="${parts.size() == 1 ? null : parts.get(i)}" aria-label="${parts.get(i)}" list="${field.key().equals("order_by") ? "Column" : parts.get(i)}" autocomplete="off" spellcheck="false">
              @endfor
              @template.part.rowButtons()
            </div>
          @endfor
        </div>
      </fieldset>
    @else
      <label class="field"><span>${field.label()}</span><select name="${field.key()}">@template.part.options(values = field.input() == StepForm.Input.COLUMN ? editing.columns() : field.input() == StepForm.Input.DATASET ? editing.datasets() : field.parts(), chosen = value)</select></label>
    @endif
  @endfor
  <div class="actions">
    <button class="primary">Save step</button>
    <button type="button" hx-post="${url}/preview" hx-target="#rows" data-run>Preview</button>
    <a class="button quiet" href="${url}">Cancel</a>
  </div>
</form>
