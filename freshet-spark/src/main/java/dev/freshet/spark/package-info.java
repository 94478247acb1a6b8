/**
 * Carries the parts of a full load to Spark's tasks, and their replies back. All reading and
 * writing is Freshet's own, whose jars come with each application.
 */
@NullMarked
package dev.freshet.spark;

import org.jspecify.annotations.NullMarked;
