@import dev.freshet.registry.DatasetReport
@import dev.freshet.registry.RunState
@param DatasetReport report
@param int span
@if(report.message() != null)<tr class="remark"><td colspan="${span}" class="message ${report.state() == RunState.FAILED ? "bad" : "muted"}">${report.message()}</td></tr>@endif
