package dev.freshet.project;

import dev.freshet.definition.Definitions;
import dev.freshet.engine.Engine;
import dev.freshet.source.file.Arrival;
import dev.freshet.store.Store;
import dev.freshet.strategy.Meter;
import org.jspecify.annotations.Nullable;

/**
 * What an update of layers works with.
 *
 * @param arrival for a load, what it brings
 */
public record Means(
    Engine engine,
    Store store,
    Definitions definitions,
    SourceReader sourceReader,
    Meter meter,
    @Nullable Arrival arrival) {}
