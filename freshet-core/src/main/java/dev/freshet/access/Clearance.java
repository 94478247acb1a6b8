package dev.freshet.access;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Right;
import dev.freshet.registry.User;
import java.util.List;

/**
 * What one user may do with what is defined. A grant on a folder holds for its subfolders, and
 * counts only as far as the user's role allows.
 */
public final class Clearance {
  private final User user;
  private final List<Grant> grants;
  private final Definitions definitions;

  public Clearance(User user, List<Grant> grants, Definitions definitions) {
    this.user = user;
    this.grants = grants;
    this.definitions = definitions;
  }

  public User user() {
    return user;
  }

  /** The name is a folder's, or for {@link Right#USE} a connection's. */
  public boolean may(Right right, String name) {
    return user.isAdmin()
        || (user.role().allows(right)
            && grants.stream()
                .filter(grant -> grant.right().includes(right))
                .anyMatch(
                    grant ->
                        right == Right.USE
                            ? Names.same(name, grant.on())
                            : definitions.isWithin(name, grant.on())));
  }

  public boolean mayRead(DatasetName dataset) {
    return may(Right.READ, dataset.folder());
  }

  /** Whether they may define datasets there: they manage the folder, or may make it. */
  public boolean mayFill(String folder) {
    return may(Right.MANAGE, folder)
        || (user.role().allows(Right.MANAGE) && !definitions.folderNames().contains(folder));
  }
}
