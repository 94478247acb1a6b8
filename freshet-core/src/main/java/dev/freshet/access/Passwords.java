package dev.freshet.access;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategy;
import dev.freshet.UsageException;
import java.text.Normalizer;
import java.util.Optional;

/** Users' passwords, as bcrypt hashes. */
public final class Passwords {
  private static final int SHORTEST = 8;
  private static final int COST = 12;
  private static final BCrypt.Version VERSION = BCrypt.Version.VERSION_2A;
  private static final LongPasswordStrategy LONG = LongPasswordStrategies.hashSha512(VERSION);

  private Passwords() {}

  /** Refuses a password that is too short. */
  public static String hash(String password) {
    if (password.length() < SHORTEST) {
      throw new UsageException("A password needs at least " + SHORTEST + " characters");
    }
    return hashAny(password);
  }

  /** Takes as long where there is no hash, so that the time does not tell who has an account. */
  public static boolean matches(String password, Optional<String> hash) {
    if (hash.isEmpty()) {
      hashAny(password);
      return false;
    }
    return BCrypt.verifyer(VERSION, LONG).verify(characters(password), hash.get()).verified;
  }

  private static String hashAny(String password) {
    return BCrypt.with(VERSION, LONG).hashToString(COST, characters(password));
  }

  /** Keyboards differ in how they compose an accent. */
  private static char[] characters(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
  }
}
