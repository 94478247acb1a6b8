package dev.freshet.definition;

/** What reads the source in a full update. */
public enum Executor {
  /** Freshet's own process. */
  LOCAL,
  /** The tasks of a Spark cluster, where the table can be split. */
  SPARK
}
