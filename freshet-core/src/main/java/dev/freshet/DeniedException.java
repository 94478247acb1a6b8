package dev.freshet;

/** A request that needs a role or a grant which its user lacks. */
public final class DeniedException extends UsageException {
  private static final long serialVersionUID = 1;

  public DeniedException(String message) {
    super(message);
  }
}
