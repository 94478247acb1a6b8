@import dev.freshet.app.Schedules
@import dev.freshet.http.web.Calendar
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import java.util.List
@param List<Schedules.Info> schedules
@param Right right
@param boolean owners
<div class="scroll"><table>
  <thead><tr>@if(owners)<th>Of</th>@endif<th>Name</th><th>When</th><th>Method</th><th>State</th><th class="num">Fired</th><th>Next</th><th></th></tr></thead>
  <tbody>
  @for(Schedules.Info info : schedules)
    <tr>
      @if(owners)<td>@template.schedule.owner(info.owner())</td>@endif
      <td><strong>${info.schedule().name()}</strong></td>
      <td>${Calendar.describe(info.schedule())}</td>
      <td>${info.schedule().method() == null ? "By policy" : Show.title(info.schedule().method())}</td>
      <td class="tight">@template.part.badge(info.state())</td>
      <td class="num">${Show.number(info.fired())}</td>
      <td>@template.part.time(info.next().isEmpty() ? null : info.next().get(0))</td>
      <td class="row-actions">
        @if(right.includes(Right.UPDATE) && info.state() != Schedules.State.ENDED)
          !{boolean paused = info.state() == Schedules.State.PAUSED;}
          @template.part.action(To.of(paused ? "/schedules/resume" : "/schedules/pause", "name", info.id()), paused ? "Resume" : "Pause", "small")
        @endif
        @if(right == Right.MANAGE)
          <a class="button small" href="${To.of("/schedules/edit", "owner", info.owner(), "name", info.schedule().name())}">Edit</a>
          @template.part.action(To.of("/schedules/remove", "owner", info.owner(), "name", info.schedule().name()), "Remove", "small danger", "Remove the schedule " + info.schedule().name() + "?")
        @endif
      </td>
    </tr>
  @endfor
  </tbody>
</table></div>
