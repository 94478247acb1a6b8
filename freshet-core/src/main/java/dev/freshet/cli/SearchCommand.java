package dev.freshet.cli;

import dev.freshet.app.Search;
import dev.freshet.search.Hits;
import dev.freshet.search.SearchRequest;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Find rows in a dataset that has search: true, ignoring case and accents.",
    footer = {
      "  freshet search coffee.country_summary 'bra*'",
      "  freshet search coffee.country_summary last_import_year:1999 --facet region",
      "  freshet search crm.tickets '\"late delivery\" \"Opened On\":2025-03'"
    })
final class SearchCommand extends ResultCommand<Hits> {
  @Parameters(index = "0", paramLabel = "NAME", description = "The dataset.")
  private String name = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "TEXT",
      description = "Words, \"phrases\", prefix* and column:value. All must match. * is every row.")
  private List<String> text = new ArrayList<>();

  @Option(
      names = "--facet",
      paramLabel = "COLUMN",
      description = "Count this column's values over all matches. May be repeated.")
  private List<String> facets = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "How many rows. Default: 20.")
  private int limit = SearchRequest.DEFAULT_LIMIT;

  @Override
  Hits run(Invocation invocation) {
    return new Search(
            invocation.freshet(),
            dataset -> invocation.say(RunDisplay.building(dataset)),
            invocation::say)
        .run(name, new SearchRequest(String.join(" ", text), facets, limit));
  }

  @Override
  void print(Hits hits, PrintWriter out) {
    HitsFormat.print(hits, out);
  }
}
