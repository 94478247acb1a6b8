package dev.freshet.search;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The rows whose value in a column is exactly this one. Terms would also find longer values. */
final class ExactValue extends Query {
  private final String field;
  private final BytesRef value;

  ExactValue(String field, BytesRef value) {
    this.field = field;
    this.value = value;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost) {
    return new ConstantScoreWeight(this, boost) {
      @Override
      public ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        BinaryDocValues values = DocValues.getBinary(leaf.reader(), field);
        TwoPhaseIterator matching =
            new TwoPhaseIterator(values) {
              @Override
              public boolean matches() throws IOException {
                return values.binaryValue().bytesEquals(value);
              }

              @Override
              public float matchCost() {
                return value.length;
              }
            };
        return new DefaultScorerSupplier(new ConstantScoreScorer(score(), mode, matching));
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return false;
      }
    };
  }

  @Override
  public void visit(QueryVisitor visitor) {
    visitor.visitLeaf(this);
  }

  @Override
  public String toString(String defaultField) {
    return field + " = " + value.utf8ToString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ExactValue that && field.equals(that.field) && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(field, value);
  }
}
