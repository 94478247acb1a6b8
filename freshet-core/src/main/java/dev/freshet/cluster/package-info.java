/**
 * Has a Spark cluster read the parts of a full load, and is what its tasks run. It uses nothing of
 * Spark's: the freshet-spark jar carries lines of text between the two sides.
 */
@NullMarked
package dev.freshet.cluster;

import org.jspecify.annotations.NullMarked;
