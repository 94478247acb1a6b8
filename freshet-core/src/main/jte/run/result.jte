@import dev.freshet.http.web.Show
@import dev.freshet.registry.DatasetReport
@param DatasetReport report
<td class="tight">@template.part.badge(report.state())</td><td class="tight">${Show.method(report.method(), report.strategy())}</td>
<td class="num">${Show.number(report.rowsRead())}</td><td class="num">${Show.number(report.inserted())}</td><td class="num">${Show.number(report.updated())}</td><td class="num">${Show.number(report.deleted())}</td>
<td class="num">${Show.number(report.rows())}</td><td class="num">${Show.seconds(report.seconds())}</td>
