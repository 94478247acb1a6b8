package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file, where the guess would be wrong. Null or empty leaves it to the guess.
 *
 * @param headerRow counted from 1 as an editor or a spreadsheet does; 0 if there is no header
 * @param skipFooter how many rows at the end are not data, blank ones aside
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record FileOptions(
    @Nullable String sheet,
    @Nullable CellRange range,
    @Nullable Integer headerRow,
    @Nullable Integer skipFooter,
    @Nullable String delimiter,
    @Nullable String encoding,
    @Nullable String decimal,
    @Nullable DateFormat dateFormat,
    Map<String, String> rename) {

  public static final FileOptions NONE =
      new FileOptions(null, null, null, null, null, null, null, null, Map.of());

  public static final List<String> KEYS =
      Stream.of(FileOptions.class.getRecordComponents()).map(Records::key).toList();

  /** These options, and others where these are left out. */
  public FileOptions over(FileOptions others) {
    ObjectNode all = Json.MAPPER.valueToTree(others);
    all.setAll(Json.MAPPER.<ObjectNode>valueToTree(this));
    return Json.MAPPER.convertValue(all, FileOptions.class);
  }

  /** The delimiter itself, where a tab may be written {@code tab} or {@code \t}. */
  public Optional<String> separator() {
    return Optional.ofNullable(delimiter)
        .map(given -> given.equalsIgnoreCase("tab") || given.equals("\\t") ? "\t" : given);
  }

  /** What is wrong, by key. */
  public Map<String, String> faults() {
    Map<String, String> faults = new LinkedHashMap<>();
    if (headerRow != null && headerRow < 0) {
      faults.put("header_row", "must be a row's number, or 0 if there is no header");
    }
    if (skipFooter != null && skipFooter < 0) {
      faults.put("skip_footer", "must be a number of rows");
    }
    if (separator().filter(given -> !given.matches("[^\"\r\n]")).isPresent()) {
      faults.put("delimiter", "must be one character, or tab");
    }
    if (encoding != null && !(encoding.matches("\\w[\\w.:-]*") && Charset.isSupported(encoding))) {
      faults.put("encoding", "is not known. Write it like windows-1252, latin1 or shift_jis");
    }
    if (decimal != null && !decimal.matches("[.,]")) {
      faults.put("decimal", "must be \".\" or \",\"");
    }
    if (rename.values().stream().anyMatch(String::isBlank)) {
      faults.put("rename", "has an empty name");
    }
    return faults;
  }
}
