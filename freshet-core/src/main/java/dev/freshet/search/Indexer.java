package dev.freshet.search;

import dev.freshet.engine.Engine;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.store.Changes;
import dev.freshet.store.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.jspecify.annotations.Nullable;

/** Brings an index to one version of its dataset, in one commit that names the version. */
final class Indexer {
  /** The number changes whenever a row would give another document. */
  private static final String HOLDS = "data id, format 1";

  private static final int BUFFER_MEGABYTES = 64;

  private final Engine engine;
  private final Directory directory;
  private final Version version;
  private final List<IndexedColumn> columns;

  Indexer(Engine engine, Directory directory, Version version) {
    this.engine = engine;
    this.directory = directory;
    this.version = version;
    this.columns = IndexedColumn.of(version.columns());
  }

  /** The data id that a commit names. */
  static String heldBy(IndexCommit commit) throws IOException {
    return commit.getUserData().getOrDefault(HOLDS, "");
  }

  static boolean holds(DirectoryReader index, Version version) throws IOException {
    return version.dataId().equals(heldBy(index.getIndexCommit()))
        && index.numDocs() == version.rowCount();
  }

  /** Indexes every row, in place of whatever the directory has. */
  void build() throws IOException {
    for (String file : directory.listAll()) {
      directory.deleteFile(file);
    }
    try (Session session = engine.session();
        IndexWriter writer = writer()) {
      add(writer, values(session, version.rows().sql()));
      commit(writer);
    }
  }

  /** Applies the changes since the version that the index holds, unless building is better. */
  boolean follow(DirectoryReader index) throws IOException {
    String held = heldBy(index.getIndexCommit());
    Optional<Changes> changes =
        version
            .goingBack()
            .filter(
                earlier -> earlier.dataId().equals(held) && earlier.rowCount() == index.numDocs())
            .findFirst()
            .flatMap(earlier -> Changes.between(earlier, version));
    if (changes.isEmpty() || version.rowCount() == 0) {
      return false;
    }
    try (Session session = engine.session()) {
      String net = changes.get().net(session);
      if (session.count(net) > version.rowCount()) {
        return false;
      }
      try (IndexWriter writer = writer()) {
        remove(writer, index, values(session, net + " where _sign < 0"));
        add(writer, values(session, net + " where _sign > 0"));
        commit(writer);
      }
    }
    return true;
  }

  /** Equal rows share their id, so all of them go, and those that should stay are added again. */
  private void remove(IndexWriter writer, DirectoryReader index, Result rows) throws IOException {
    Documents documents = new Documents(columns);
    IndexSearcher searcher = new IndexSearcher(index);
    Map<List<@Nullable String>, Integer> staying = new HashMap<>();
    rows.read(
        row -> {
          try {
            Integer copies = staying.remove(row);
            if (copies == null) {
              Term id = documents.id(row);
              copies = searcher.count(new TermQuery(id));
              writer.deleteDocuments(id);
            }
            if (copies > 1) {
              staying.put(row, copies - 1);
            }
            return true;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    for (Map.Entry<List<@Nullable String>, Integer> row : staying.entrySet()) {
      for (int copy = 0; copy < row.getValue(); copy++) {
        writer.addDocument(documents.of(row.getKey()));
      }
    }
  }

  private void add(IndexWriter writer, Result rows) {
    Consumer<List<List<@Nullable String>>> index =
        batch -> {
          Documents documents = new Documents(columns);
          try {
            for (List<@Nullable String> row : batch) {
              writer.addDocument(documents.of(row));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    try (Batches batches = new Batches(index)) {
      rows.read(batches::add);
      batches.finish();
    }
  }

  /** In stored form, whose text does not depend on the other rows, as a query's may. */
  private Result values(Session session, String from) {
    return new Result(session, "(select " + Sql.columns(columns.size()) + " from " + from + ")");
  }

  private IndexWriter writer() throws IOException {
    // Merging in this thread, so that no merge is cut short when the command ends.
    return new IndexWriter(
        directory,
        new IndexWriterConfig()
            .setRAMBufferSizeMB(BUFFER_MEGABYTES)
            .setMergeScheduler(new SerialMergeScheduler())
            .setCommitOnClose(false));
  }

  private void commit(IndexWriter writer) throws IOException {
    writer.flush();
    writer.setLiveCommitData(Map.of(HOLDS, version.dataId()).entrySet());
    writer.commit();
  }
}
