@import java.util.Map
@param Map<String, String> picks
@for(var pick : picks.entrySet())<input type="hidden" name="facet" value="${pick.getKey()}"><input type="hidden" name="value" value="${pick.getValue()}">@endfor
