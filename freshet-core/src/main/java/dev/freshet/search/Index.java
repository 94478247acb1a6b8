package dev.freshet.search;

import dev.freshet.UsageException;
import dev.freshet.engine.Engine;
import dev.freshet.store.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;

/** One dataset's index, and the version that it should hold. */
final class Index implements AutoCloseable {
  /** Lucene's advice about JVM flags would reach standard error. */
  private static final Logger LUCENE = Logger.getLogger("org.apache.lucene");

  static {
    LUCENE.setLevel(Level.OFF);
  }

  private final Path path;
  private final Directory directory;
  private final Version version;

  Index(Path path, Version version) throws IOException {
    this.path = path;
    this.directory = new NIOFSDirectory(path, NoLockFactory.INSTANCE);
    this.version = version;
  }

  /** Needs no lock. Empty if the index is behind, lost, damaged or being replaced. */
  Optional<Hits> trySearch(SearchRequest request) {
    try (DirectoryReader index = open()) {
      return Indexer.holds(index, version)
          ? Optional.of(new Searcher(index, version).search(request))
          : Optional.empty();
    } catch (UsageException e) {
      throw e;
    } catch (IOException | RuntimeException unusable) {
      return Optional.empty();
    }
  }

  /** The data id of the version that it holds, unless it is lost or damaged. */
  Optional<String> held() {
    try {
      List<IndexCommit> commits = DirectoryReader.listCommits(directory);
      return Optional.of(Indexer.heldBy(commits.get(commits.size() - 1)));
    } catch (IOException | RuntimeException unusable) {
      return Optional.empty();
    }
  }

  /** For the holder of the lock. Damage that only the search meets is mended too. */
  Hits search(SearchRequest request, Supplier<Engine> engine, Runnable onBuild) throws IOException {
    catchUp(engine, onBuild);
    Optional<Hits> hits = trySearch(request);
    if (hits.isPresent()) {
      return hits.get();
    }
    build(engine, onBuild);
    try (DirectoryReader index = open()) {
      return new Searcher(index, version).search(request);
    }
  }

  /** For the holder of the lock. */
  void catchUp(Supplier<Engine> engine, Runnable onBuild) throws IOException {
    if (!follows(engine)) {
      build(engine, onBuild);
    }
  }

  private boolean follows(Supplier<Engine> engine) {
    try (DirectoryReader index = open()) {
      return Indexer.holds(index, version)
          || new Indexer(engine.get(), directory, version).follow(index);
    } catch (IOException | RuntimeException lostOrDamaged) {
      return false;
    }
  }

  private void build(Supplier<Engine> engine, Runnable onBuild) throws IOException {
    onBuild.run();
    new Indexer(engine.get(), directory, version).build();
  }

  /**
   * Lucene checks only the ends of its large files on opening, and never rewrites one. So a file
   * that is not older than the commit is read in full.
   */
  private DirectoryReader open() throws IOException {
    for (IndexCommit commit : DirectoryReader.listCommits(directory)) {
      FileTime committed = Files.getLastModifiedTime(path.resolve(commit.getSegmentsFileName()));
      for (String file : commit.getFileNames()) {
        if (Files.getLastModifiedTime(path.resolve(file)).compareTo(committed) >= 0) {
          try (IndexInput input = directory.openInput(file, IOContext.READONCE)) {
            CodecUtil.checksumEntireFile(input);
          }
        }
      }
    }
    return DirectoryReader.open(directory);
  }

  @Override
  public void close() throws IOException {
    directory.close();
  }
}
