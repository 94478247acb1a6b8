package dev.freshet.source;

/**
 * One strong hash of a row, as a whole number below 2^64, worked out on both sides. Rows that
 * differ get different numbers. Equal rows mostly get the same, and where they do not it only costs
 * a read.
 *
 * @param source an expression in the source's SQL
 * @param stored one for the engine, over the columns in stored form under generated names
 */
public record RowDigest(String source, String stored) {}
