package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.registry.Journal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The record of changes to definitions and access, for admins. */
public final class Audit {
  private final Freshet freshet;

  public Audit(Freshet freshet) {
    this.freshet = freshet;
  }

  /** Newest first, from the one before an id or else from the last. */
  public List<Journal.Entry> latest(int limit, @Nullable Long before) {
    freshet.guard().requireAdmin("read the record of changes");
    if (limit < 1) {
      throw new UsageException("The limit must be at least 1");
    }
    return freshet.registry().journal().before(before == null ? Long.MAX_VALUE : before, limit);
  }
}
