package dev.freshet.search;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Page;
import dev.freshet.store.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Answers requests from an index that holds a version. */
final class Searcher {
  private static final int MOST_FACET_VALUES = 100;

  private final IndexReader index;
  private final IndexSearcher searcher;
  private final Version version;
  private final List<IndexedColumn> columns;

  Searcher(IndexReader index, Version version) {
    this.index = index;
    this.searcher = new IndexSearcher(index);
    this.version = version;
    this.columns = IndexedColumn.of(version.columns());
    searcher.setQueryCache(null);
  }

  Hits search(SearchRequest request) throws IOException {
    BooleanQuery.Builder all =
        new BooleanQuery.Builder().add(new Queries(index, columns).of(request.text()), Occur.MUST);
    request
        .picks()
        .forEach(
            (name, value) ->
                all.add(
                    new ExactValue(Clause.column(name, columns).valuesField(), new BytesRef(value)),
                    Occur.FILTER));
    Query query = searcher.rewrite(all.build());
    List<Hits.Facet> facets = new ArrayList<>();
    for (String name : request.facets()) {
      facets.add(facet(query, Clause.column(name, columns)));
    }
    int total = searcher.count(query);
    int shown = Math.min(total, request.limit());
    List<List<@Nullable String>> rows = new ArrayList<>();
    if (shown > 0) {
      for (ScoreDoc hit : searcher.search(query, shown).scoreDocs) {
        rows.add(row(hit.doc));
      }
    }
    return new Hits(version.number(), total, new Page(version.columns(), rows), facets);
  }

  private List<@Nullable String> row(int document) throws IOException {
    LeafReaderContext leaf = index.leaves().get(ReaderUtil.subIndex(document, index.leaves()));
    List<@Nullable String> row = new ArrayList<>();
    for (IndexedColumn column : columns) {
      row.add(
          value(DocValues.getBinary(leaf.reader(), column.valuesField()), document - leaf.docBase));
    }
    return row;
  }

  private Hits.Facet facet(Query query, IndexedColumn column) throws IOException {
    Map<@Nullable String, Integer> counts = new HashMap<>();
    Weight weight = searcher.createWeight(query, ScoreMode.COMPLETE_NO_SCORES, 1);
    for (LeafReaderContext leaf : index.leaves()) {
      Scorer scorer = weight.scorer(leaf);
      DocIdSetIterator matches = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
      BinaryDocValues values = DocValues.getBinary(leaf.reader(), column.valuesField());
      Bits live = leaf.reader().getLiveDocs();
      while (matches.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
        if (live == null || live.get(matches.docID())) {
          counts.merge(value(values, matches.docID()), 1, Integer::sum);
        }
      }
    }
    List<List<@Nullable String>> top = new ArrayList<>();
    counts.entrySet().stream()
        .sorted(
            Map.Entry.<@Nullable String, Integer>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry::getKey, Comparator.nullsLast(Comparator.naturalOrder())))
        .limit(MOST_FACET_VALUES)
        .forEach(count -> top.add(Arrays.asList(count.getKey(), count.getValue().toString())));
    List<Column> heading =
        List.of(new Column("value", column.column().type()), new Column("count", ColumnType.LONG));
    return new Hits.Facet(column.name(), counts.size(), new Page(heading, top));
  }

  private static @Nullable String value(BinaryDocValues values, int document) throws IOException {
    return values.advanceExact(document) ? values.binaryValue().utf8ToString() : null;
  }
}
