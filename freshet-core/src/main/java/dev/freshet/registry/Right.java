package dev.freshet.registry;

import dev.freshet.definition.Names;

/** What a grant allows. The first three are on a folder, and each includes those before it. */
public enum Right {
  READ,
  UPDATE,
  MANAGE,
  /** On a connection: to choose its tables and to write SQL for it. */
  USE;

  public boolean includes(Right other) {
    return (this == USE || other == USE) ? this == other : compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return Names.key(name());
  }
}
