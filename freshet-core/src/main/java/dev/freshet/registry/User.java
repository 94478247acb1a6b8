package dev.freshet.registry;

/** Someone who reaches the home through a server. */
public record User(String name, Role role) {
  /** Whoever runs the command line, or can otherwise read the home's directory. */
  public static final User OWNER = new User("cli", Role.ADMIN);

  public boolean isAdmin() {
    return role == Role.ADMIN;
  }
}
