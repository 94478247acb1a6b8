package dev.freshet.registry;

import dev.freshet.definition.Names;

/** The most that a user can be granted. Only an admin needs no grants. */
public enum Role {
  VIEWER(Right.READ),
  OPERATOR(Right.UPDATE),
  EDITOR(Right.MANAGE),
  ADMIN(Right.MANAGE);

  private final Right ceiling;

  Role(Right ceiling) {
    this.ceiling = ceiling;
  }

  public boolean allows(Right right) {
    return right == Right.USE ? ceiling == Right.MANAGE : ceiling.includes(right);
  }

  @Override
  public String toString() {
    return Names.key(name());
  }
}
