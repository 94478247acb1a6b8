@import dev.freshet.http.web.Show
@import dev.freshet.registry.Role
@param Role chosen
@for(Role role : Role.values())<option value="${role.toString()}" selected="${role == chosen}">${Show.title(role)}</option>@endfor
