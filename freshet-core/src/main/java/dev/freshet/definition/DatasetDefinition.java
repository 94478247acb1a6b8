package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A dataset as the user wrote it: one of {@code table}, {@code query}, {@code file}, {@code view}
 * or {@code from}, and its settings. Null or empty is a setting left out; the methods here supply
 * the defaults.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DatasetDefinition(
    @Nullable String connection,
    @Nullable String table,
    @Nullable String query,
    @Nullable Boolean subquery,
    @Nullable String view,
    @Nullable String file,
    @Nullable String sheet,
    @Nullable CellRange range,
    @Nullable Integer headerRow,
    @Nullable Integer skipFooter,
    @Nullable String delimiter,
    @Nullable String encoding,
    @Nullable String decimal,
    @Nullable DateFormat dateFormat,
    Map<String, String> rename,
    @Nullable DatasetName from,
    @JsonSerialize(contentUsing = StepFormat.Writer.class)
        @JsonDeserialize(contentUsing = StepFormat.Reader.class)
        List<Step> steps,
    List<String> key,
    List<String> columns,
    List<String> exclude,
    Map<String, TypeOverride> types,
    @Nullable String where,
    @Nullable OptIn rowSecurity,
    @Nullable Integer sample,
    @Nullable Policy policy,
    @Nullable Incremental incremental,
    @Nullable Boolean keepDeleted,
    @Nullable Percent maxShrink,
    @Nullable Executor executor,
    @Nullable Boolean follow,
    @Nullable Boolean search,
    List<Schedule> schedules,
    @Nullable Integer retries,
    @Nullable Period timeout,
    @Nullable Period lockTimeout,
    @Nullable Period stallTimeout,
    @Nullable StaleAfter staleAfter,
    @Nullable Period keepVersions) {
  public static final Duration DEFAULT_LOCK_TIMEOUT = Duration.ofMinutes(1);
  public static final Duration DEFAULT_STALL_TIMEOUT = Duration.ofMinutes(30);

  /** The keys that have no effect on which rows and columns an update stores. */
  public static final Set<String> OPERATIONAL_KEYS =
      Set.of(
          "schedules",
          "retries",
          "timeout",
          "lock_timeout",
          "stall_timeout",
          "stale_after",
          "keep_versions",
          "search");

  /** With no key at all, as no dataset can be. */
  public static DatasetDefinition none() {
    return Json.MAPPER.convertValue(Map.of(), DatasetDefinition.class);
  }

  /** A table with every setting left out. */
  public static DatasetDefinition ofTable(String connection, String table) {
    return Json.MAPPER.convertValue(
        Map.of("connection", connection, "table", table), DatasetDefinition.class);
  }

  public static DatasetDefinition ofQuery(String connection, String sql) {
    return Json.MAPPER.convertValue(
        Map.of("connection", connection, "query", sql), DatasetDefinition.class);
  }

  /** Another dataset's rows, with no steps yet. */
  public static DatasetDefinition startingFrom(DatasetName from) {
    return Json.MAPPER.convertValue(Map.of("from", from), DatasetDefinition.class);
  }

  /** The same, read from another file. Options that are left out stay as they are. */
  public DatasetDefinition withFile(String other, FileOptions options) {
    return edited(
        all -> all.put("file", other).setAll(Json.MAPPER.<ObjectNode>valueToTree(options)));
  }

  /** The same as a sample of this many rows, or for null with all rows. */
  public DatasetDefinition withSample(@Nullable Integer rows) {
    return edited(all -> all.put("sample", rows));
  }

  public DatasetDefinition withTypes(Map<String, TypeOverride> chosen) {
    return edited(all -> all.set("types", Json.MAPPER.valueToTree(chosen)));
  }

  public DatasetDefinition withKey(List<String> names) {
    return edited(all -> all.set("key", Json.MAPPER.valueToTree(names)));
  }

  /** The same, with another's steps after its own. */
  public DatasetDefinition withStepsOf(DatasetDefinition other) {
    JsonNode more = Json.MAPPER.valueToTree(other).path("steps");
    return edited(all -> more.forEach(all.withArrayProperty("steps")::add));
  }

  public DatasetDefinition withoutSteps() {
    return edited(all -> all.remove("steps"));
  }

  private DatasetDefinition edited(Consumer<ObjectNode> edit) {
    ObjectNode all = Json.MAPPER.valueToTree(this);
    edit.accept(all);
    return Json.MAPPER.convertValue(all, DatasetDefinition.class);
  }

  public FileOptions fileOptions() {
    return new FileOptions(
        sheet, range, headerRow, skipFooter, delimiter, encoding, decimal, dateFormat, rename);
  }

  /** Whether it is computed from other datasets, and not read from a connection or a file. */
  public boolean derivesFromDatasets() {
    return connection == null && file == null;
  }

  /** Whether its rows are what SQL or steps give, be it from other datasets or from its source. */
  public boolean computesRows() {
    return derivesFromDatasets() || !steps.isEmpty();
  }

  public boolean wrapsQuery() {
    return subquery == null || subquery;
  }

  public Policy policyOrDefault() {
    return Objects.requireNonNullElse(policy, Policy.INCREMENTAL);
  }

  public boolean keepsDeleted() {
    return keepDeleted != null && keepDeleted;
  }

  public Percent shrinkLimit() {
    return Objects.requireNonNullElse(maxShrink, new Percent(90));
  }

  public boolean followsInputs() {
    return follow == null || follow;
  }

  public int retryLimit() {
    return Objects.requireNonNullElse(retries, 0);
  }

  public Duration lockTimeoutOrDefault() {
    return lockTimeout == null ? DEFAULT_LOCK_TIMEOUT : lockTimeout.duration();
  }

  public Duration stallTimeoutOrDefault() {
    return stallTimeout == null ? DEFAULT_STALL_TIMEOUT : stallTimeout.duration();
  }

  /** The period of {@code stale_after}, or null if that is {@code never} or not set. */
  public @Nullable Period stalePeriod() {
    return staleAfter == null ? null : staleAfter.period();
  }

  /** How long a version stays after a newer one has replaced it. */
  public Duration versionRetention() {
    return keepVersions == null ? Duration.ofDays(7) : keepVersions.duration();
  }

  public boolean keepsSearchIndex() {
    return search != null && search;
  }
}
