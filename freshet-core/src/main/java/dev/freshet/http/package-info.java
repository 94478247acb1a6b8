/**
 * The server, and what its API, pages and Iceberg catalog share: who is asking, what they sent, and
 * the limits. Routes only parse and render; use cases check access.
 */
@NullMarked
package dev.freshet.http;

import org.jspecify.annotations.NullMarked;
