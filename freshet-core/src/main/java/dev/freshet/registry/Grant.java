package dev.freshet.registry;

/**
 * One user's right.
 *
 * @param on a folder or a project; for {@link Right#USE}, a connection
 */
public record Grant(String user, Right right, String on) {}
