package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.definition.Names;
import dev.freshet.definition.Period;
import dev.freshet.registry.Credentials;
import dev.freshet.registry.Credentials.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tokens for programs. Each can do what its user can. Users have their own, and admins all. */
public final class Tokens {
  /** A new token, with the secret that is shown only this once. */
  public record Created(@JsonUnwrapped Token details, String token) {}

  private static final int LONGEST_LABEL = 200;

  private final Freshet freshet;
  private final Credentials credentials;

  public Tokens(Freshet freshet) {
    this.freshet = freshet;
    this.credentials = freshet.registry().credentials();
  }

  public List<Token> list() {
    return credentials.tokens().stream().filter(token -> isCallers(token.user())).toList();
  }

  /** Without a lifetime, it holds until it is revoked. */
  public Created create(String user, @Nullable String label, @Nullable Period lifetime) {
    if (!isCallers(user)) {
      freshet.guard().requireAdmin("create tokens for others");
    }
    if (label != null && label.length() > LONGEST_LABEL) {
      throw new UsageException("A token's label has at most " + LONGEST_LABEL + " characters");
    }
    return freshet
        .registry()
        .transaction(
            () -> {
              String secret =
                  credentials.issue(
                      Credentials.Kind.TOKEN,
                      new Users(freshet).find(user),
                      label,
                      lifetime == null ? null : lifetime.duration());
              List<Token> all = credentials.tokens();
              return new Created(recorded("added", all.get(all.size() - 1)), secret);
            });
  }

  public Token revoke(long id) {
    Token token =
        list().stream()
            .filter(candidate -> candidate.id() == id)
            .findFirst()
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "There is no token " + id + ". See which there are: freshet token list"));
    return freshet
        .registry()
        .transaction(
            () -> {
              credentials.revoke(token);
              return recorded("revoked", token);
            });
  }

  private Token recorded(String action, Token token) {
    freshet
        .registry()
        .journal()
        .record(freshet.caller(), action, "token", Long.toString(token.id()), "of " + token.user());
    return token;
  }

  private boolean isCallers(String user) {
    return freshet.caller().isAdmin() || Names.same(user, freshet.caller().name());
  }
}
