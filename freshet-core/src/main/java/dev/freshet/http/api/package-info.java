/**
 * The REST API. Each route is declared with its input and output types, from which the OpenAPI
 * document is made.
 */
@NullMarked
package dev.freshet.http.api;

import org.jspecify.annotations.NullMarked;
