@import dev.freshet.app.Validate
@import dev.freshet.definition.Column
@import dev.freshet.http.web.Show
@param Validate.Finding finding
@template.part.notice(tone = "good", text = finding.message() == null ? "The SQL is valid, with " + Show.count(finding.columns().size(), "column") + "." : "The SQL is valid so far: " + finding.message() + ".")
<div class="chips">@for(Column column : finding.columns())<span class="chip">${column.name()} <small>${column.type().toString()}</small></span>@endfor</div>
