package dev.freshet.http;

import dev.freshet.app.SignIn;
import java.net.URI;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What all requests to one server share.
 *
 * @param url where users reach it, if that is not where it listens
 */
public record Site(
    SignIn signIn, Limits limits, QuerySlots slots, @Nullable URI url, BooleanSupplier stopping) {
  boolean isSecure() {
    return url != null && "https".equals(url.getScheme());
  }
}
