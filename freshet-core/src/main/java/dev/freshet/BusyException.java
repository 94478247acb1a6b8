package dev.freshet;

/** Work that was refused because there is too much of it just now. It may succeed later. */
public class BusyException extends FreshetException {
  private static final long serialVersionUID = 1;

  public BusyException(String message) {
    super(message);
  }
}
