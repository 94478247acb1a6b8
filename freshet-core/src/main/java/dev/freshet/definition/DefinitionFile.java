package dev.freshet.definition;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A YAML file of definitions, each of which is valid in itself. */
public final class DefinitionFile {
  private final Path file;
  private final YamlTree tree;
  private final boolean hasLines;
  private final Definitions definitions;

  private DefinitionFile(Path file, YamlTree tree, boolean hasLines) {
    this.hasLines = hasLines;
    this.file = file;
    this.tree = tree;
    try {
      definitions = Binding.bind(tree.root());
      InvalidDefinitions.throwIfAny(Checks.eachAlone(definitions));
    } catch (InvalidDefinitions e) {
      throw locate(e);
    }
  }

  /** Reads a file, or throws a {@link UsageException} that gives the line and holds no secret. */
  public static DefinitionFile read(Path file) {
    StringWriter text = new StringWriter();
    try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
      IOUtils.copyLarge(reader, text, 0, YamlTree.MOST_CHARACTERS);
      if (reader.read() >= 0) {
        throw new UsageException("Cannot read " + file + ": it is too large for definitions");
      }
    } catch (CharacterCodingException e) {
      throw new UsageException(
          "Cannot read " + file + ": it is not UTF-8 text. Save it as that", e);
    } catch (IOException e) {
      throw new UsageException("Cannot read " + file + ": " + FreshetException.describe(e), e);
    }
    return parse(file, text.toString());
  }

  /** Like {@link #read}, for a file that has or will have this text. */
  public static DefinitionFile parse(Path file, String text) {
    return new DefinitionFile(file, new YamlTree(file.toString(), text), true);
  }

  /** Reads a JSON document exactly as the same keys and values would be read from YAML. */
  public static DefinitionFile of(JsonNode json) {
    Path nominal = Path.of("definitions");
    return new DefinitionFile(
        nominal, new YamlTree(nominal.toString(), YamlWriter.write(json)), false);
  }

  public Definitions definitions() {
    return definitions;
  }

  /** Whether it has a top-level key, even with nothing under it. */
  public boolean has(String key) {
    return tree.has(List.of(key));
  }

  /** Whether it gives a setting of a folder, even as an empty list or null. */
  public boolean hasFolderKey(String folder, String key) {
    return tree.has(List.of("folders", folder, key));
  }

  /** What the file's relative paths start from. */
  public Path directory() {
    return file.toAbsolutePath().resolveSibling(".").normalize();
  }

  /** The same problems, each after its line if it is about something in this file. */
  public UsageException locate(InvalidDefinitions invalid) {
    return hasLines
        ? new UsageException(invalid.describe(problem -> place(problem.path()) + ": " + problem))
        : invalid;
  }

  private String place(List<String> path) {
    // One mapping may stand for a list of one.
    boolean here =
        path.size() < 2
            || tree.has(path.subList(0, 2))
            || (path.get(1).equals("0") && has(path.get(0)));
    return here ? tree.position(path) : file.toString();
  }
}
