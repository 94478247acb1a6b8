package dev.freshet.http.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a long list. Pages count from 1. */
public record Pager(String url, long page, int size, long total) {
  /** The page that the visit asks for, or the last if there are fewer. */
  static Pager of(Visit visit, String url, int size, long total) {
    return new Pager(
        url,
        Math.max(1, Math.min(visit.number("page", 1), (total + size - 1) / size)),
        size,
        total);
  }

  public long offset() {
    return (page - 1) * size;
  }

  public long end() {
    return Math.min(total, page * size);
  }

  <T> List<T> slice(List<T> all) {
    return all.subList((int) offset(), (int) end());
  }

  public @Nullable String previous() {
    return page == 1 ? null : To.of(url, "page", page - 1);
  }

  public @Nullable String next() {
    return end() == total ? null : To.of(url, "page", page + 1);
  }
}
