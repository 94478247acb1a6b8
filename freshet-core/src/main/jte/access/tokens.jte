@import dev.freshet.registry.Credentials
@import java.util.List
@param List<Credentials.Token> tokens
@param List<String> users
<div id="token"></div>
<section class="card flush">
  <header><h2>Tokens</h2></header>
  @if(tokens.isEmpty())
    <p class="none">No tokens yet. A token lets a script or another engine do what its user can.</p>
  @else
    <div class="scroll"><table>
      <thead><tr><th>Label</th><th>User</th><th>Created</th><th>Expires</th><th></th></tr></thead>
      <tbody>
      @for(Credentials.Token token : tokens)
        <tr>
          <td>${token.label() == null ? "Token " + token.id() : token.label()}</td>
          <td>${token.user()}</td>
          <td>@template.part.time(token.created())</td>
          <td>@if(token.expires() == null)<span class="muted">Never</span>@else@template.part.time(token.expires())@endif</td>
          <td class="row-actions">@template.part.action("/tokens/" + token.id() + "/revoke", "Revoke", "small danger", "Revoke this token? Programs that use it stop working at once.")</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  @endif
  <form class="footer row" hx-post="/tokens" hx-target="#token">
    <label class="field"><span>User</span><select name="user">@template.part.options(users)</select></label>
    @template.part.field(label = "Label", name = "label", example = "What it is for")
    @template.part.choice("Expires", "expires_in", "90d", List.of("30d", "In 30 days", "90d", "In 90 days", "365d", "In a year", "", "Never"))
    <button class="primary">Create token</button>
  </form>
</section>
