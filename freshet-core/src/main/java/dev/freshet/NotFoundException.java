package dev.freshet;

/** A name that nothing has, as far as the one who asks may know. */
public final class NotFoundException extends UsageException {
  private static final long serialVersionUID = 1;

  public NotFoundException(String message) {
    super(message);
  }
}
