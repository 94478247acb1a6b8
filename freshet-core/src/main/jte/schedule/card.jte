@import dev.freshet.app.Schedules
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import java.util.List
@param String owner
@param List<Schedules.Info> schedules
@param Right right
<section class="card flush" id="schedules">
  <header>
    <div><h2>${owner == null ? "Global update" : "Schedules"}</h2>@if(owner == null)<p>Updates every folder that is not kept out of it.</p>@endif</div>
    @if(right == Right.MANAGE)<a class="button" href="${To.of("/schedules/edit", "owner", owner)}">Add schedule</a>@endif
  </header>
  @if(schedules.isEmpty())<p class="none">It has no schedule of its own.</p>@else@template.schedule.table(schedules, right, false)@endif
</section>
