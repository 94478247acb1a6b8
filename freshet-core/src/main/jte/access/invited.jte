@import dev.freshet.app.Users
@param Users.Invited user
@template.access.secret("Send " + user.name() + " this link. It lets them choose a password, once and within 7 days.", user.link())
