package dev.freshet.app;

import dev.freshet.definition.Names;
import dev.freshet.store.Version;
import java.util.List;
import java.util.Optional;

/** The loaded datasets that the caller may read, for other engines. */
public final class Tables {
  private final Freshet freshet;

  public Tables(Freshet freshet) {
    this.freshet = freshet;
  }

  /** In lower case, as some engines know no other. */
  public List<String> folders() {
    return freshet.guard().visible().folderNames().stream().map(Names::key).toList();
  }

  /** A folder's own, in lower case. */
  public List<String> in(String folder) {
    return freshet.guard().visible().datasets().keySet().stream()
        .filter(name -> Names.same(name.folder(), folder) && freshet.store().holds(name))
        .map(name -> Names.key(name.name()))
        .toList();
  }

  public Optional<Version> current(String folder, String name) {
    return freshet
        .guard()
        .visible()
        .findDataset(folder + "." + name)
        .filter(dataset -> Names.same(dataset.name().folder(), folder))
        .flatMap(dataset -> freshet.store().current(dataset.name()));
  }
}
