@import dev.freshet.app.Folders
@import dev.freshet.http.web.CatalogPages
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.To
@import dev.freshet.registry.Right
@import dev.freshet.registry.User
@param CatalogPages.Listing listing
@param User user
!{Folders.Info folder = listing.folder(); String name = folder == null ? null : folder.name();}
<header class="page">
  <div>
    @if(folder != null)<nav class="crumbs"><a href="/catalog">Catalog</a></nav>@endif
    <h1>${folder == null ? "Catalog" : name}</h1>
    @if(folder == null)<p>The shared datasets, by folder.</p>@endif
  </div>
  <div class="actions">
    @if(folder != null)<a class="button" href="${To.folder(name)}">Folder settings</a>@endif
    @if(!listing.tree().isEmpty() && (folder == null ? user.role().allows(Right.UPDATE) : folder.right().includes(Right.UPDATE)))
      @template.part.update(target = name, label = folder == null ? "Update everything" : "Update folder", method = null, primary = false)
    @endif
    @if(user.role().allows(Right.MANAGE))<a class="button primary" href="${To.of("/add", "folder", name)}">Add dataset</a>@endif
  </div>
</header>
@if(listing.tree().isEmpty())
  <section class="card">
    @if(user.role().allows(Right.MANAGE))
      @template.part.empty(title = "The catalog is empty", text = "Copy tables from a database, or upload a file. Each dataset lives in a folder.", actions = @`<a class="button primary" href="/add">Add the first dataset</a>`)
    @else
      @template.part.empty("Nothing is shared with you yet", "Ask an admin for a grant on the folders that you need.")
    @endif
  </section>
@else
  <div class="with-pane">
    <nav class="card pane tree" aria-label="Folders">
      <a href="/catalog" aria-current="${folder == null ? "page" : null}">@template.part.icon("catalog")<span>All folders</span></a>
      @for(CatalogPages.Branch branch : listing.tree())
        <a class="depth-${Math.min(4, branch.depth())}" href="${To.catalog(branch.folder().name())}" aria-current="${branch.folder().name().equals(name) ? "page" : null}">@template.part.icon("folder")<span>${branch.folder().name()}</span><small>${Show.number(branch.datasets())}</small></a>
      @endfor
    </nav>
    <section class="card flush">
      <form class="toolbar" action="/catalog" role="search">
        @if(folder != null)<input type="hidden" name="folder" value="${name}">@endif
        <input type="search" name="q" value="${listing.search()}" placeholder="Search datasets" aria-label="Search datasets" hx-get="${To.catalog(name)}" hx-trigger="input changed delay:150ms" hx-select="#found" hx-target="#found" hx-swap="outerHTML" hx-sync="this:queue last">
      </form>
      <div id="found">
        @if(listing.datasets().isEmpty())
          <p class="none">${listing.search().isEmpty() ? "This folder has no datasets." : "No dataset has that in its name."}</p>
        @else
          @template.part.datasets(listing.datasets())
          @template.part.pager(listing.pager(), "dataset")
        @endif
      </div>
    </section>
  </div>
@endif
