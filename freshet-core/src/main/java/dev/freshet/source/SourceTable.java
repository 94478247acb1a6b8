package dev.freshet.source;

import org.jspecify.annotations.Nullable;

/**
 * An entry in a source's catalog.
 *
 * @param schema null for the default schema, and where the source has no schemas
 * @param reference what to write as a dataset's {@code table}
 * @param fullName with its schema and a dot before it, also if that is the default one
 */
public record SourceTable(
    @Nullable String schema,
    String name,
    String reference,
    String fullName,
    boolean view,
    TableAccess access) {}
