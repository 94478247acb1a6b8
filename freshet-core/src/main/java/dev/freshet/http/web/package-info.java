/**
 * The web UI. Pages are rendered on the server, and forms are sent by htmx, so that a refused one
 * stays as it was typed.
 */
@NullMarked
package dev.freshet.http.web;

import org.jspecify.annotations.NullMarked;
