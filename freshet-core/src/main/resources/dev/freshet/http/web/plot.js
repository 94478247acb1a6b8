// Draws the server's Plot records. All text goes onto a canvas, and none into HTML.
const PALETTE = ["#1098ad", "#5c7cfa", "#f59f00", "#37b24d", "#e64980", "#845ef7", "#f76707", "#74b816", "#228be6", "#ae3ec9", "#868e96", "#12b886"];
const HISTORY = ["#5c7cfa", "#37b24d", "#f59f00", "#f03e3e"];

function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

const brief = (value) => Number(value).toLocaleString(undefined, { notation: Math.abs(value) < 1e5 ? "standard" : "compact", maximumSignificantDigits: 6, useGrouping: Math.abs(value) >= 1e4 });

function options(plot) {
  const [text, muted, line, surface] = ["text", "muted", "line", "surface"].map(colour);
  const labels = plot.labels.map((label) => (plot.kind === "histogram" ? brief(label) : (label ?? "null")));
  const numbers = (series) => series.values.map((value) => (value === null ? null : Number(value)));
  const first = plot.series[0];
  const axis = { axisLine: { lineStyle: { color: line } }, axisTick: { show: false }, splitLine: { lineStyle: { color: line } }, nameTextStyle: { color: muted } };
  const values = { ...axis, type: "value", axisLabel: { color: muted, formatter: brief } };
  const all = {
    color: plot.kind === "history" ? HISTORY : PALETTE,
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    tooltip: { renderMode: "richText", trigger: "item", confine: true, backgroundColor: surface, borderColor: line, textStyle: { color: text } },
  };
  if (plot.kind === "pie") {
    const data = numbers(first).map((value, i) => ({ name: labels[i], value }));
    return { ...all, series: { type: "pie", name: first.name, radius: ["45%", "75%"], data, label: { color: text }, itemStyle: { borderColor: surface, borderWidth: 2 } } };
  }
  all.grid = { left: 8, right: 24, top: plot.kind === "history" ? 36 : 16, bottom: 4, containLabel: true };
  if (plot.kind === "scatter") {
    const data = numbers(first).map((value, i) => [Number(plot.labels[i]), value]);
    return { ...all, xAxis: { ...values, scale: true }, yAxis: { ...values, scale: true }, series: { type: "scatter", name: first.name, symbolSize: 7, data } };
  }
  return {
    ...all,
    tooltip: { ...all.tooltip, trigger: "axis" },
    legend: { show: plot.kind === "history", left: 0, icon: "circle", textStyle: { color: muted } },
    xAxis: { ...axis, type: "category", data: labels, axisLabel: { color: muted, width: 130, overflow: "truncate", hideOverlap: true } },
    yAxis: { ...values, minInterval: plot.series.every((series) => numbers(series).every((value) => value % 1 === 0)) ? 1 : 0 },
    series: plot.series.map((series) => ({
      name: series.name,
      data: numbers(series),
      ...(plot.kind === "line" ? { type: "line", showSymbol: labels.length < 60 } : { type: "bar", stack: "all" }),
      ...(plot.kind === "histogram" ? { barCategoryGap: "4%" } : { barMaxWidth: 48 }),
    })),
  };
}

each("[data-plot]", async (element) => {
  await need("echarts.js");
  const chart = echarts.init(element);
  const draw = () => chart.setOption(options(JSON.parse(element.dataset.plot)));
  const shown = new AbortController();
  const size = new ResizeObserver(() => chart.resize());
  draw();
  size.observe(element);
  document.addEventListener("theme", draw, shown);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, shown);
  element.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target !== element) return;
    shown.abort();
    size.disconnect();
    chart.dispose();
  });
});

// The address keeps the chart that was chosen, so that facets, searches and links carry it along.
on("change", "#focus", (form) => {
  const chosen = new FormData(form);
  const carry = (address) => {
    const url = new URL(address);
    for (const key of ["kind", "x", "y", "aggregate"]) {
      chosen.has(key) ? url.searchParams.set(key, chosen.get(key)) : url.searchParams.delete(key);
    }
    return url;
  };
  document.querySelectorAll("main a[href^='/discover?']").forEach((link) => (link.href = carry(link.href)));
  history.replaceState(null, "", carry(location.href));
});
