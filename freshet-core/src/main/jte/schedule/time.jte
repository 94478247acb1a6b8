@import dev.freshet.definition.Moment
@import java.time.ZoneId
@param String label
@param String name
@param Moment value
@param ZoneId zone
<label class="field"><span>${label}</span><input type="datetime-local" step="1" name="${name}" value="${value == null ? "" : value.local(zone).withNano(0).toString()}"></label>
