@import dev.freshet.definition.Names
@import dev.freshet.definition.Period
@import dev.freshet.definition.Schedule
@import dev.freshet.http.web.Calendar
@import dev.freshet.http.web.Show
@import java.time.ZoneId
@import java.util.List
@param String owner
@param String back
@param Schedule schedule
!{Schedule was = schedule == null ? new Schedule("", null, null, new Period(1, 'h'), null, null, null, null, null) : schedule;}
!{var calendar = Calendar.of(was.cron()); Calendar days = calendar.orElse(Calendar.NIGHTLY); ZoneId zone = was.zoneOr(ZoneId.systemDefault());}
!{String frequency = was.at() != null ? "once" : was.every() != null ? "every" : calendar.isPresent() ? "calendar" : "cron";}
<header class="page"><div><nav class="crumbs"><a href="${back}">${owner == null ? "Global update" : owner}</a></nav><h1>${schedule == null ? "Add schedule" : "Edit schedule"}</h1></div></header>
<div class="with-pane right">
  <form class="card stack" id="schedule" hx-post="/schedules">
    @if(owner != null)<input type="hidden" name="owner" value="${owner}">@endif
    @if(schedule != null)<input type="hidden" name="was" value="${was.name()}">@endif
    <div class="row">
      @template.part.field(label = "Name", name = "name", value = was.name(), example = "hourly", required = true)
      @template.part.choice("Method", "method", Show.word(was.method()), List.of("", "By each dataset's policy", "incremental", "Incremental", "full", "Full"))
    </div>
    <fieldset class="field">
      <legend>Frequency</legend>
      <div class="options">
        <label class="option"><input type="radio" name="frequency" value="once" checked="${frequency.equals("once")}"><span>Once</span></label>
        <label class="option"><input type="radio" name="frequency" value="every" checked="${frequency.equals("every")}"><span>Every so often</span></label>
        <label class="option"><input type="radio" name="frequency" value="calendar" checked="${frequency.equals("calendar")}"><span>On chosen days</span></label>
        <label class="option"><input type="radio" name="frequency" value="cron" checked="${frequency.equals("cron")}"><span>Cron</span></label>
      </div>
    </fieldset>
    <div class="row" data-when="frequency=once">@template.schedule.time("At", "at", was.at(), zone)</div>
    <div class="row" data-when="frequency=every">
      @template.part.field(label = "Every", name = "count", type = "number", value = was.every() == null ? 1 : was.every().count())
      @template.part.choice(label = "Unit", name = "unit", value = was.every() == null ? 'h' : was.every().unit(), options = List.of("s", "Seconds", "m", "Minutes", "h", "Hours", "d", "Days", "w", "Weeks"))
    </div>
    <div class="stack" data-when="frequency=calendar">
      <fieldset class="field"><legend>Times</legend><div class="chips" data-rows>@for(String time : days.times())<div class="row"><input type="time" name="time" value="${time}" aria-label="Time of day">@template.part.rowButtons()</div>@endfor</div></fieldset>
      <fieldset class="field"><legend>Weekdays</legend><div class="chips">@for(String day : Calendar.WEEKDAYS)<label class="chip"><input type="checkbox" name="weekday" value="${day}" checked="${days.weekdays().contains(day)}">${Show.sentence(Names.key(day))}</label>@endfor</div></fieldset>
      <fieldset class="field"><legend>Days of the month</legend><div class="chips">@for(int day = 1; day <= 31; day++)<label class="chip"><input type="checkbox" name="day" value="${day}" checked="${days.days().contains("" + day)}">${day}</label>@endfor</div></fieldset>
      <fieldset class="field"><legend>Months</legend><div class="chips">@for(int month = 1; month <= 12; month++)<label class="chip"><input type="checkbox" name="month" value="${month}" checked="${days.months().contains("" + month)}">${Calendar.month(month)}</label>@endfor</div></fieldset>
      <small>Choose none to mean all. With both weekdays and days of the month, it fires on either.</small>
    </div>
    <div data-when="frequency=cron">@template.part.field("Expression", "cron", was.cron(), "0 2 * * MON-FRI", "Five fields as in Unix, or six or seven as in Quartz.")</div>
    <div class="row" data-when="frequency=every|calendar|cron">
      @template.schedule.time("Start (if not now)", "start", was.start(), zone)
      @template.part.choice(label = "End", name = "ends", value = was.end() != null ? "time" : was.runs() != null ? "count" : "never", options = List.of("never", "Never", "time", "At a time", "count", "After so many runs"))
      <div class="grow" data-when="ends=time">@template.schedule.time("Ends at", "end", was.end(), zone)</div>
      <div class="grow" data-when="ends=count">@template.part.field(label = "Runs", name = "runs", type = "number", value = was.runs())</div>
    </div>
    <label class="field"><span>Time zone</span><input name="zone" value="${was.zone()}" placeholder="${ZoneId.systemDefault().getId()}" list="zones" data-zone="${schedule == null}"></label>
    <datalist id="zones">@template.part.options(ZoneId.getAvailableZoneIds().stream().filter(id -> id.contains("/") && !id.matches("(Etc|SystemV)/.*")).sorted().toList())</datalist>
    <div class="actions"><button class="primary">Save schedule</button><a class="button quiet" href="${back}">Cancel</a></div>
  </form>
  <aside class="card pane stack">
    <h2>Next five firings</h2>
    <div aria-live="polite" hx-post="/schedules/preview" hx-include="#schedule" hx-trigger="load delay:10ms, input from:#schedule delay:150ms" hx-sync="this:queue last"></div>
  </aside>
</div>
