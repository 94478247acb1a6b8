package dev.freshet.cluster;

import dev.freshet.source.Misfit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of an {@link Order}: files, misfits or a failure.
 *
 * @param receipts for {@link dev.freshet.store.Annex#adopt}
 */
record Reply(
    int part, List<String> receipts, List<Misfit.Finding> misfits, @Nullable String failure) {}
