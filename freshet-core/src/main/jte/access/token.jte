@import dev.freshet.app.Tokens
@param Tokens.Created created
@template.access.secret("Copy this token now. It is stored only as a hash, and cannot be shown again.", created.token())
