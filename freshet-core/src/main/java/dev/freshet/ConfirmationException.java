package dev.freshet;

/** A request that changed nothing, and succeeds if it is repeated with a confirmation flag. */
public final class ConfirmationException extends UsageException {
  private static final long serialVersionUID = 1;

  private final String consequences;

  /** {@code consequences} has one sentence on each line, each starting in lower case. */
  public ConfirmationException(String consequences) {
    super(
        "Nothing was changed: "
            + consequences
            + (consequences.contains("\n") ? "\n" : " ")
            + "Add --yes");
    this.consequences = consequences;
  }

  /** What the confirmed request would do, without the command line's remediation. */
  public String getConsequences() {
    return consequences;
  }
}
