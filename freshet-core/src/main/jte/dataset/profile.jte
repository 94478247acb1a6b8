@import dev.freshet.app.Datasets
@import dev.freshet.http.web.Show
@import dev.freshet.store.ColumnProfile
@param Datasets.Profiled dataset
!{long rows = Math.max(1, dataset.info().rows() == null ? 0 : dataset.info().rows());}
<div class="scroll"><table class="profile">
  <thead><tr><th>Column</th><th>Filled</th><th class="num">Distinct</th><th>Range</th><th>Values</th></tr></thead>
  <tbody>
  @for(ColumnProfile column : dataset.profile())
    <tr>
      <td><strong>${column.name()}</strong>@if(dataset.info().key().contains(column.name())) <span class="tag">Key</span>@endif<small>${column.type().toString()}</small></td>
      <td><progress class="good" max="${rows}" value="${rows - column.nulls()}"></progress><small>${column.nulls() == 0 ? "No nulls" : Show.count(column.nulls(), "null")}</small></td>
      <td class="num">${Show.number(column.distinct())}</td>
      <td class="range"><span>${column.min()}</span><span>${column.max()}</span></td>
      <td>
        @if(column.histogram().size() > 1)
          !{long most = Math.max(1, column.histogram().stream().mapToLong(ColumnProfile.Bin::count).max().orElse(1));}
          <svg class="spark" viewBox="0 0 ${10 * column.histogram().size()} 40" preserveAspectRatio="none" role="img" aria-label="Histogram">
            @for(int i = 0; i < column.histogram().size(); i++)
              !{ColumnProfile.Bin bin = column.histogram().get(i); long height = (40 * bin.count() + most - 1) / most;}
              <rect x="${10 * i}" y="${40 - height}" width="9" height="${height}"><title>From ${bin.from()}: ${Show.count(bin.count(), "row")}</title></rect>
            @endfor
          </svg>
        @elseif(column.top().stream().anyMatch(top -> top.count() > 1))
          @for(ColumnProfile.Frequency top : column.top().subList(0, Math.min(3, column.top().size())))
            <div class="share"><span>${top.value()}</span><progress max="${column.top().get(0).count()}" value="${top.count()}"></progress><small>${Show.number(top.count())}</small></div>
          @endfor
        @else
          <span class="muted">${column.distinct() == 0 ? "No values" : "No value repeats"}</span>
        @endif
      </td>
    </tr>
  @endfor
  </tbody>
</table></div>
