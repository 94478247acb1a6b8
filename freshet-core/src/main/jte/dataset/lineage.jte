@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Drawing
@import dev.freshet.http.web.Show
@import dev.freshet.http.web.Subject
@import dev.freshet.http.web.To
@import org.apache.commons.lang3.StringUtils
@param Subject subject
@param Drawing drawing
<section class="card stack">
  <div class="canvas" tabindex="0" role="region" aria-label="Lineage">
    <svg class="lineage" width="${drawing.width()}" height="${drawing.height()}">
      <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
      @for(String line : drawing.lines())<path class="edge" d="${line}" marker-end="url(#arrow)"/>@endfor
      @for(Drawing.Box box : drawing.boxes())
        !{Datasets.Info dataset = box.dataset();}
        <a class="${Show.tone(dataset.condition())}" href="${To.dataset(dataset.name(), "lineage")}" aria-current="${dataset.name().equals(subject.info().name()) ? "true" : null}" transform="translate(${box.x()} ${box.y()})">
          <title>${dataset.name().toString()}</title>
          <rect width="${Drawing.BOX_WIDTH}" height="${Drawing.BOX_HEIGHT}" rx="9"/>
          <circle cx="18" cy="40" r="4"/>
          <text x="14" y="23">${StringUtils.abbreviateMiddle(dataset.name().toString(), "…", 26)}</text>
          <text class="detail" x="28" y="44">${Show.state(dataset.condition())} · ${Show.word(dataset.kind())}</text>
        </a>
      @endfor
    </svg>
  </div>
  <p class="caption">${drawing.lines().isEmpty() ? "Nothing is built on it yet, and it reads no other dataset." : "Changes flow from left to right. Choose a dataset to go to it."}</p>
</section>
