package dev.freshet.search;

import dev.freshet.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;

/** Turns what a user typed into a query on one index. */
record Queries(IndexReader index, List<IndexedColumn> columns) {
  private static final int MOST_COMPLETIONS = 10_000;
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)\\d{4}(-\\d\\d(-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|\\+00)?)?)?)?");

  static {
    // A word is sought in every column, and the length of the text bounds the words.
    IndexSearcher.setMaxClauseCount(Integer.MAX_VALUE);
  }

  Query of(String text) throws IOException {
    List<Clause> clauses = Clause.parse(text, columns);
    BooleanQuery.Builder all = new BooleanQuery.Builder();
    boolean asked = clauses.isEmpty();
    for (Clause clause : clauses) {
      IndexedColumn column = clause.column();
      Optional<Query> query =
          column == null ? anywhere(clause) : Optional.of(filter(column, clause));
      query.ifPresent(found -> all.add(found, Occur.MUST));
      asked |= query.isPresent();
    }
    if (!asked) {
      throw new UsageException("the text has no word or number. Punctuation is not indexed");
    }
    return clauses.isEmpty() ? MatchAllDocsQuery.INSTANCE : all.build();
  }

  /** Empty for punctuation alone. */
  private Optional<Query> anywhere(Clause clause) throws IOException {
    if (Words.of(clause.text()).isEmpty()) {
      return clause.prefix() ? Optional.of(MatchAllDocsQuery.INSTANCE) : Optional.empty();
    }
    List<Query> places = new ArrayList<>();
    for (IndexedColumn column : columns) {
      in(column, clause).ifPresent(places::add);
    }
    return Optional.of(new DisjunctionMaxQuery(places, 0));
  }

  private Query filter(IndexedColumn column, Clause clause) throws IOException {
    if (clause.prefix() && clause.text().isEmpty()) {
      return new FieldExistsQuery(column.valuesField());
    }
    String takes =
        switch (column.matching()) {
          case WORDS -> "words, and punctuation is not indexed";
          case NUMBER -> "one number, like 1999 or -2.5";
          case TIME -> "a time like 2025, 2025-03, 2025-03-01 or \"2025-03-01 14:30\"";
          case NONE -> "only *, as it is binary";
        };
    return in(column, clause)
        .orElseThrow(() -> new UsageException("column \"" + column.name() + "\" takes " + takes));
  }

  /** Empty if the column cannot hold such a value. */
  private Optional<Query> in(IndexedColumn column, Clause clause) throws IOException {
    String field = column.field();
    String text = clause.text();
    if (column.matching() == IndexedColumn.Matching.WORDS) {
      return words(field, Words.of(text), clause.prefix());
    }
    if (column.matching() == IndexedColumn.Matching.NONE) {
      return Optional.empty();
    }
    if (clause.prefix()) {
      return text.matches("[-\\d.: ]{1,99}") ? Optional.of(prefix(field, text)) : Optional.empty();
    }
    if (column.matching() == IndexedColumn.Matching.NUMBER) {
      return IndexedColumn.number(text).map(number -> new TermQuery(new Term(field, number)));
    }
    return TIME.matcher(text).matches() ? Optional.of(time(field, text)) : Optional.empty();
  }

  private static Query time(String field, String typed) {
    String text =
        typed
            .toUpperCase(Locale.ROOT)
            .replace('T', ' ')
            .replaceFirst("(Z|\\+00)$", "")
            .replaceFirst("\\.0*$|(\\.\\d*[1-9])0*$", "$1");
    List<Query> spellings = new ArrayList<>(List.of(new TermQuery(new Term(field, text))));
    List.of("-", " ", ":", "+").forEach(next -> spellings.add(prefix(field, text + next)));
    if (!typed.contains(".")) {
      spellings.add(prefix(field, text + "."));
    }
    return new DisjunctionMaxQuery(spellings, 0);
  }

  private Optional<Query> words(String field, List<String> words, boolean prefix)
      throws IOException {
    if (words.isEmpty()) {
      return Optional.empty();
    }
    String last = words.get(words.size() - 1);
    if (words.size() == 1) {
      return Optional.of(prefix ? prefix(field, last) : new TermQuery(new Term(field, last)));
    }
    MultiPhraseQuery.Builder phrase = new MultiPhraseQuery.Builder();
    words.subList(0, words.size() - 1).forEach(word -> phrase.add(new Term(field, word)));
    List<Term> ends = prefix ? completions(field, words) : List.of(new Term(field, last));
    return Optional.of(
        ends.isEmpty() ? MatchNoDocsQuery.INSTANCE : phrase.add(ends.toArray(Term[]::new)).build());
  }

  /** The indexed words with which a phrase may end. */
  private List<Term> completions(String field, List<String> phrase) throws IOException {
    List<Term> found = new ArrayList<>();
    Terms terms = MultiTerms.getTerms(index, field);
    if (terms == null || index.docFreq(new Term(field, phrase.get(0))) == 0) {
      return found;
    }
    BytesRef start = new BytesRef(phrase.get(phrase.size() - 1));
    TermsEnum words = terms.iterator();
    BytesRef word = words.seekCeil(start) == TermsEnum.SeekStatus.END ? null : words.term();
    for (; word != null && StringHelper.startsWith(word, start); word = words.next()) {
      if (found.size() == MOST_COMPLETIONS) {
        throw new UsageException(
            "too many words start with \"%s\" to end a phrase. Type more of it"
                .formatted(start.utf8ToString()));
      }
      found.add(new Term(field, word));
    }
    return found;
  }

  private static Query prefix(String field, String start) {
    return new PrefixQuery(new Term(field, start));
  }
}
