package dev.freshet.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.Syntax;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The functions whose results are known to depend on their arguments alone. DuckDB's own flag is no
 * guide: it calls {@code age}, which reads the clock, and {@code first} consistent.
 */
final class Functions {
  private static final Set<String> SCALARS =
      words(
          """
          abs acos acosh add aggregate apply ascii asin asinh atan atan2 atanh bar base64 bin binom
          bit_count bit_length cardinality cbrt ceil ceiling century char_length character_length
          chr concat concat_ws contains cos cosh cot damerau_levenshtein date_add date_diff
          date_part date_sub date_trunc datediff datepart datesub datetrunc day dayname dayofmonth
          dayofweek dayofyear days_in_month decade decode degrees divide editdist3 element_at encode
          ends_with epoch epoch_ms epoch_ns epoch_us era error even exp factorial fdiv filter
          flatten floor fmod format format_bytes from_base64 from_binary from_hex from_json gamma
          gcd generate_series grade_up greatest hamming hash hex hour if ilike_escape instr isfinite
          isinf isnan isodow isoyear jaccard jaro_similarity jaro_winkler_similarity json julian
          last_day lcase lcm least left left_grapheme len length length_grapheme levenshtein lgamma
          like_escape ln log log10 log2 lower lpad ltrim map md5 md5_number microsecond millennium
          millisecond minute mismatches mod month monthname multiply nanosecond nextafter
          nfc_normalize not_ilike_escape not_like_escape nullif octet_length ord overlay pi position
          pow power prefix printf quarter radians range reduce repeat replace reverse right
          right_grapheme round round_even roundbankers row row_to_json rpad rtrim second sha1 sha256
          sign signbit sin sinh split split_part sqrt starts_with str_split str_split_regex strftime
          string_split string_split_regex string_to_array strip_accents strlen strpos strptime substr
          substring substring_grapheme subtract suffix tan tanh time_bucket timezone timezone_hour
          timezone_minute translate trim trunc try_strptime typeof ucase unbin unhex unicode upper
          url_decode url_encode uuid_extract_timestamp uuid_extract_version week weekday weekofyear
          xor year yearweek
          """);
  private static final Pattern SCALAR_FAMILIES =
      Pattern.compile("\\W+|(array|json|list|make|map|parse|regexp|struct|to)_\\w+");

  /** Aggregates that no order of their rows can change. */
  private static final Set<String> ORDERLESS =
      words(
          """
          bit_and bit_or bit_xor bool_and bool_or count count_if count_star countif max median min
          quantile quantile_cont quantile_disc regr_count
          """);

  /** Orderless aggregates that return one of their values, or interpolate between two. */
  private static final Set<String> SELECTORS =
      words("max median min quantile quantile_cont quantile_disc");

  /** Aggregates that are orderless unless they add floating-point numbers. */
  private static final Set<String> SUMS = words("avg mean sum");

  private static final Set<String> OTHER_AGGREGATES =
      words(
          """
          any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max
          arg_max_null arg_min arg_min_null argmax argmin array_agg corr covar_pop covar_samp entropy
          favg first fsum geomean geometric_mean group_concat histogram json_group_array
          json_group_object json_group_structure kahan_sum kurtosis kurtosis_pop last list listagg
          mad max_by min_by mode product regr_avgx regr_avgy regr_intercept regr_r2 regr_slope
          regr_sxx regr_sxy regr_syy sem skewness stddev stddev_pop stddev_samp string_agg sumkahan
          var_pop var_samp variance wavg weighted_avg
          """);

  /** Window functions that give tied rows the same value. */
  private static final Set<String> RANKS =
      words("cume_dist dense_rank percent_rank rank rank_dense");

  /** Window functions that tell tied rows apart. */
  private static final Set<String> POSITIONS =
      words("fill first_value lag last_value lead nth_value ntile row_number");

  private static final Set<String> ROW_SOURCES =
      words("generate_subscripts regexp_split_to_table unlist unnest");

  /** Functions that are called without parentheses, and so look like columns. */
  private static final Set<String> CLOCKS =
      words("current_date current_time current_timestamp localtime localtimestamp");

  private Functions() {}

  /** In lower case; empty unless the node is a call. */
  static String name(JsonNode node) {
    return Syntax.fold(node.path("function_name").asText());
  }

  static boolean isAggregate(String name) {
    return isOrderless(name) || isSum(name) || OTHER_AGGREGATES.contains(name);
  }

  static boolean isOrderless(String name) {
    return ORDERLESS.contains(name);
  }

  static boolean selectsValue(String name) {
    return SELECTORS.contains(name);
  }

  static boolean isSum(String name) {
    return SUMS.contains(name);
  }

  static boolean isRank(String name) {
    return RANKS.contains(name);
  }

  static boolean isPosition(String name) {
    return POSITIONS.contains(name);
  }

  static boolean makesRows(String name) {
    return ROW_SOURCES.contains(name);
  }

  /** The first part of a query that may give another result although no input changed. */
  static Optional<String> varying(JsonNode node) {
    String name = name(node);
    if (!name.isEmpty() && !isKnown(name, node.path("arguments").size())) {
      return Optional.of(name + "()");
    }
    String column = Syntax.fold(String.join(".", Syntax.texts(node.path("column_names"))));
    if (CLOCKS.contains(column)) {
      return Optional.of(column);
    }
    if (node.hasNonNull("sample")) {
      return Optional.of("a sample");
    }
    for (JsonNode child : node) {
      Optional<String> found = varying(child);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static boolean isKnown(String name, int arguments) {
    return SCALARS.contains(name)
        || SCALAR_FAMILIES.matcher(name).matches()
        || (name.equals("age") && arguments == 2)
        || name.equals("grouping")
        || isAggregate(name)
        || isRank(name)
        || isPosition(name)
        || makesRows(name);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
