@import dev.freshet.app.Folders
@import dev.freshet.app.Users
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Grant
@import dev.freshet.registry.Right
@import java.util.List
@param Folders.Info folder
@param List<Grant> grants
@param List<Users.Account> users
<section class="card flush">
  <header><div><h2>${folder.project() ? "Members" : "Access"}</h2><p>Grants hold for all of ${folder.name()}${folder.project() ? "" : " and its subfolders"}. Admins need none.</p></div></header>
  @if(grants.isEmpty())
    <p class="none">Only admins have access.</p>
  @else
    <div class="scroll"><table>
      <thead><tr><th>User</th><th>May</th><th>Through</th><th></th></tr></thead>
      <tbody>
      @for(Grant grant : grants)
        <tr>
          <td><strong>${grant.user()}</strong></td><td>${Show.title(grant.right())}</td><td class="muted">${grant.on()}</td>
          <td class="row-actions">@if(folder.right() == Right.MANAGE)@template.part.action(To.of("/grants/revoke", "user", grant.user(), "right", grant.right(), "on", grant.on()), "Revoke", "small danger")@endif</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  @endif
  @if(folder.right() == Right.MANAGE)
    <form class="footer row" hx-post="/grants">
      <input type="hidden" name="on" value="${folder.name()}">
      @template.part.field(label = "User", name = "user", required = true, list = "users")
      <datalist id="users">@template.part.options(users.stream().map(Users.Account::name).toList())</datalist>
      @template.part.choice("May", "right", "read", List.of("read", "Read", "update", "Read and update", "manage", "Manage"))
      <button>${folder.project() ? "Add member" : "Grant"}</button>
    </form>
  @endif
</section>
