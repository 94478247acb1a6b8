/**
 * The read-only Iceberg REST catalog. It hands out metadata, and engines read the data files
 * themselves.
 */
@NullMarked
package dev.freshet.http.iceberg;

import org.jspecify.annotations.NullMarked;
