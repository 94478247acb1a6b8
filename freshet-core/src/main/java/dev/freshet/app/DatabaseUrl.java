package dev.freshet.app;

import dev.freshet.definition.Checks;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a URL with no user or password in it tells about its database, without connecting. */
record DatabaseUrl(String text) {
  private static final Pattern NAME_SETTING =
      Pattern.compile("(?i)[;?&](?:database(?:name)?|dbname)=([^;&]+)");
  private static final Pattern LAST_PART =
      Pattern.compile("(?s)(?:[^?;]*?//[^/?;]*+(?=/)|(?![^?;]*//))[^?;]*?([^/:@?;]+)/?(?:[?;].*)?");

  /** Whether two URLs differ at most in the spelling of their scheme. */
  boolean isSameAs(DatabaseUrl other) {
    return canonical().equals(other.canonical());
  }

  private String canonical() {
    return text.replaceFirst("(?i)^jdbc:", "")
        .replaceFirst("(?i)^sqlite:(file:)?(//)?", "")
        .replaceFirst("(?i)^postgres:", "postgresql:")
        .replaceFirst("(?i)^mssql:", "sqlserver:")
        .replaceFirst("(?i)^mariadb:", "mysql:");
  }

  /** The database's or the file's name, in a form that SQL needs no quotes for. */
  Optional<String> folderName() {
    Matcher setting = NAME_SETTING.matcher(text);
    Matcher path = LAST_PART.matcher(canonical());
    String name = setting.find() ? setting.group(1) : path.matches() ? path.group(1) : "";
    if (canonical().startsWith("/")) {
      name = name.replaceFirst("(?<=.)\\.[^.]*$", "");
    }
    name = name.replaceAll("(%\\p{XDigit}{2}|[^\\p{L}\\p{M}\\p{N}_])++", "_");
    if (name.isEmpty()) {
      return Optional.empty();
    }
    boolean usable = Checks.folderFault(name).isEmpty() && !Character.isDigit(name.charAt(0));
    return Optional.of(usable ? name : "db_" + name);
  }
}
