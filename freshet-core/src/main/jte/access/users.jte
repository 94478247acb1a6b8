@import dev.freshet.app.Connections
@import dev.freshet.app.Folders
@import dev.freshet.app.Users
@import dev.freshet.http.Urls
@import dev.freshet.http.web.To
@import dev.freshet.registry.Grant
@import dev.freshet.registry.Role
@import java.util.Comparator
@import java.util.List
@param List<Users.Account> users
@param List<Folders.Info> folders
@param List<Connections.Info> connections
<div id="invited"></div>
<section class="card flush">
  <div class="scroll"><table>
    <thead><tr><th>User</th><th>Role</th><th>Grants</th><th></th></tr></thead>
    <tbody>
    @for(Users.Account user : users)
      !{String url = "/users/" + Urls.encode(user.name());}
      <tr>
        <td><strong>${user.name()}</strong>@if(!user.hasPassword()) <span class="tag">No password</span>@endif</td>
        <td><select name="role" aria-label="Role of ${user.name()}" hx-post="${url}/role">@template.access.roles(user.role())</select></td>
        <td>
          <div class="chips">
            @if(user.role() == Role.ADMIN)<span class="muted">Everything</span>@elseif(user.grants().isEmpty())<span class="muted">None</span>@endif
            @for(Grant grant : user.grants())
              <span class="chip">${grant.right().toString()} ${grant.on()}<button class="quiet icon" aria-label="Revoke ${grant.right().toString()} on ${grant.on()}" hx-post="${To.of("/grants/revoke", "user", grant.user(), "right", grant.right(), "on", grant.on())}">@template.part.icon("close")</button></span>
            @endfor
          </div>
        </td>
        <td class="row-actions">
          <button class="small" hx-post="${url}/reset" hx-target="#invited" hx-confirm="This voids the password and the sessions of ${user.name()}, and gives you a link for a new one.">Reset password</button>
          @template.part.action(url + "/remove", "Remove", "small danger", "Remove " + user.name() + ", with their grants and tokens? Their datasets stay.")
        </td>
      </tr>
    @endfor
    </tbody>
  </table></div>
</section>
<div class="columns">
  <form class="card stack" hx-post="/users" hx-target="#invited">
    <h2>Add a user</h2>
    <div class="row">
      @template.part.field(label = "Name", name = "name", required = true)
      <label class="field"><span>Role</span><select name="role">@template.access.roles(Role.VIEWER)</select></label>
    </div>
    <small>A viewer reads, an operator also updates, and an editor also defines, each only where granted. An admin does everything.</small>
    <div class="actions"><button class="primary">Add user</button></div>
  </form>
  <form class="card stack" hx-post="/grants">
    <h2>Grant access</h2>
    <div class="row">
      <label class="field"><span>User</span><select name="user">@template.part.options(values = users.stream().sorted(Comparator.comparing(user -> user.role() == Role.ADMIN)).map(Users.Account::name).toList())</select></label>
      @template.part.choice("May", "right", "read", List.of("read", "Read", "update", "Update", "manage", "Manage", "use", "Use a connection"))
      <label class="field" data-when="right=read|update|manage"><span>Folder or project</span><select name="on">@template.part.options(folders.stream().map(Folders.Info::name).toList())</select></label>
      <label class="field" data-when="right=use"><span>Connection</span><select name="on">@template.part.options(connections.stream().map(Connections.Info::name).toList())</select></label>
    </div>
    <small>A grant on a folder holds for its subfolders. Whoever uses a connection can read all that its account can.</small>
    <div class="actions"><button class="primary">Grant</button></div>
  </form>
</div>
