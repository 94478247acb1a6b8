package dev.freshet.access;

import dev.freshet.FreshetException;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Notification;
import dev.freshet.definition.Problem;
import dev.freshet.registry.Home;
import dev.freshet.registry.Registry;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes literal passwords out of definitions, and resolves references when they are needed. */
public final class Secrets {
  private static final String GIVE_AGAIN = "Give the password again, or use ${env:NAME}";

  private final Registry registry;
  private final Vault vault;

  public Secrets(Home home, Registry registry) {
    this.registry = registry;
    this.vault = new Vault(home, registry);
  }

  /** What to hand to a driver, from the environment and the files as they are now. */
  public Login resolve(ConnectionDefinition connection) {
    Login login = login(connection);
    return new Login(
            Reference.replace(login.url(), this::value),
            resolve(login.user()),
            resolve(login.password()))
        .separated();
  }

  /** The same with its references replaced, so that it holds secrets. */
  public Notification resolve(Notification notification) {
    return notification.withLogin((key, text) -> Reference.replace(text, this::value));
  }

  /** Replaces each literal secret with a reference. Nothing is stored until it is saved. */
  public Sealed seal(Definitions definitions) {
    return new Sealed(definitions);
  }

  private static Login login(ConnectionDefinition connection) {
    return new Login(connection.url(), connection.user(), connection.password()).separated();
  }

  private @Nullable String resolve(@Nullable String text) {
    return text == null ? null : Reference.replace(text, this::value);
  }

  private String value(Reference reference) {
    String name = reference.name();
    return switch (reference.kind()) {
      case Reference.ENV ->
          Optional.ofNullable(System.getenv(name))
              .orElseThrow(
                  () -> new FreshetException("the environment variable " + name + " is not set"));
      case Reference.FILE -> {
        try {
          yield Files.readString(Path.of(name)).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
          throw new FreshetException(
              "cannot read " + reference + ": " + FreshetException.describe(e), e);
        }
      }
      default ->
          vault
              .get(name)
              .orElseThrow(
                  () ->
                      new FreshetException(
                          "this home's key does not open " + reference + ". " + GIVE_AGAIN));
    };
  }

  private static Stream<String> storedSecrets(ConnectionDefinition connection) {
    return storedSecrets(
        Stream.of(connection.url(), connection.user(), connection.password())
            .filter(Objects::nonNull));
  }

  private static Stream<String> notificationSecrets(Definitions definitions) {
    return storedSecrets(definitions.notifications().stream().flatMap(Notification::login));
  }

  private static Stream<String> storedSecrets(Stream<String> settings) {
    return settings
        .flatMap(text -> Reference.in(text).stream())
        .filter(reference -> reference.kind().equals(Reference.SECRET))
        .map(Reference::name);
  }

  /** Definitions that hold no literal secret, and the secrets that were taken out of them. */
  public final class Sealed {
    private final Map<String, String> newValues = new HashMap<>();
    private final Set<String> changed = new TreeSet<>(Names.ORDER);
    private final Definitions definitions;

    private Sealed(Definitions given) {
      Map<String, ConnectionDefinition> connections = new HashMap<>();
      given.connections().forEach((name, literal) -> connections.put(name, seal(name, literal)));
      List<Notification> notifications = new ArrayList<>();
      for (Notification literal : given.notifications()) {
        int index = notifications.size();
        notifications.add(literal.withLogin((key, value) -> sealNotification(index, key, value)));
      }
      definitions =
          new Definitions(
              connections, given.folders(), given.datasets(), given.schedules(), notifications);
      connections.forEach(this::requireStored);
    }

    public Definitions definitions() {
      return definitions;
    }

    /** Whether a connection got a new secret, which its definition alone does not show. */
    public boolean changes(String connection) {
      return changed.contains(connection);
    }

    /** Stores the new secrets and deletes those that are no longer used. */
    public void save() {
      newValues.forEach(vault::put);
      registry.retainSecrets(
          Stream.concat(
                  definitions.connections().values().stream().flatMap(Secrets::storedSecrets),
                  notificationSecrets(definitions))
              .collect(Collectors.toSet()));
    }

    private ConnectionDefinition seal(String name, ConnectionDefinition connection) {
      Login login = login(connection);
      String url =
          Login.replaceSecretSettings(login.url(), (key, value) -> seal(name, "url", key, value));
      String password = login.password();
      if (password != null) {
        password = password.isEmpty() ? null : seal(name, "password", "password", password);
      }
      requireKnownReferences(name, "url", url);
      requireKnownReferences(name, "user", Objects.requireNonNullElse(login.user(), ""));
      return connection.withLogin(url, login.user(), password);
    }

    private String seal(String connection, String setting, String key, String value) {
      String literal = Reference.literalPart(value);
      if (literal.isEmpty()) {
        return value;
      }
      if (!literal.equals(value) || value.matches("\\$\\{.*}")) {
        throw invalid(
            connection, setting, key + " must be literal text, ${env:NAME} or ${file:PATH}");
      }
      String name =
          URLEncoder.encode(Names.key(connection), StandardCharsets.UTF_8)
              + (setting.equals(key) ? "." : ".url.")
              + Names.key(key);
      if (!vault.get(name).equals(Optional.of(value))) {
        newValues.put(name, value);
        changed.add(connection);
      }
      return new Reference(Reference.SECRET, name).toString();
    }

    private String sealNotification(int index, String key, String value) {
      Function<String, InvalidDefinitions> invalid =
          message ->
              new InvalidDefinitions(new Problem(List.of("notify", "" + index, key), message));
      for (String secret : storedSecrets(Stream.of(value)).toList()) {
        if (registry.secret(secret).isEmpty()) {
          throw invalid.apply(
              "%s is not stored in this home. Give the %s again, or use ${env:NAME}"
                  .formatted(new Reference(Reference.SECRET, secret), key));
        }
      }
      String literal = Reference.literalPart(value);
      if (literal.isEmpty() || (key.equals("user") && !literal.contains("${"))) {
        return value;
      }
      if (!literal.equals(value) || value.matches("\\$\\{.*}")) {
        throw invalid.apply(key + " must be literal text, ${env:NAME} or ${file:PATH}");
      }
      return new Reference(Reference.SECRET, nameFor(key, value)).toString();
    }

    /** Notifications have no names and may move, so a secret's name stays with its value. */
    private String nameFor(String key, String value) {
      Optional<String> known =
          notificationSecrets(registry.definitions())
              .filter(name -> vault.get(name).equals(Optional.of(value)))
              .findFirst();
      if (known.isPresent()) {
        return known.get();
      }
      for (int number = 1; ; number++) {
        String name = "notify." + key + "." + number;
        if (registry.secret(name).isEmpty()
            && newValues.computeIfAbsent(name, free -> value).equals(value)) {
          return name;
        }
      }
    }

    private void requireKnownReferences(String connection, String setting, String text) {
      if (Reference.literalPart(text).contains("${")) {
        throw invalid(connection, setting, "write a reference as ${env:NAME} or ${file:PATH}");
      }
    }

    private void requireStored(String name, ConnectionDefinition connection) {
      for (String secret : storedSecrets(connection).toList()) {
        if (!newValues.containsKey(secret) && registry.secret(secret).isEmpty()) {
          Reference reference = new Reference(Reference.SECRET, secret);
          throw invalid(name, "password", reference + " is not stored in this home. " + GIVE_AGAIN);
        }
      }
    }

    private static InvalidDefinitions invalid(String connection, String setting, String message) {
      return new InvalidDefinitions(Problem.ofConnection(connection, message, setting));
    }
  }
}
