package dev.freshet.bench;

/** Who reads a table in a timed load. */
enum Contender {
  FLOOR("Floor (binary COPY)"),
  FRESHET("Freshet"),
  VERIFY("Freshet verify"),
  PIPE("psql into DuckDB"),
  SPARK("Spark");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
