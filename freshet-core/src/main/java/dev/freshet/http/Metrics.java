package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.app.Datasets;
import dev.freshet.app.Status;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.RunState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Prometheus metrics, made for each scrape from what its caller may see. */
final class Metrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private Metrics() {}

  static void send(Call call) {
    Metrics metrics = new Metrics();
    Status.Report status = new Status(call.freshet()).report();
    status.datasets().forEach(dataset -> metrics.add(dataset, status.time()));
    new Datasets(call.freshet()).list(null).forEach(metrics::add);
    for (RunState state : List.of(RunState.QUEUED, RunState.RUNNING)) {
      metrics.gauge(
          "freshet.runs",
          "Runs that have not ended",
          "state",
          state,
          status.running().stream().filter(run -> run.state() == state).count());
    }
    if (call.freshet().caller().isAdmin()) {
      List.of(new JvmMemoryMetrics(), new ProcessorMetrics(), new UptimeMetrics())
          .forEach(process -> process.bindTo(metrics.registry));
    }
    call.context()
        .contentType("text/plain; version=0.0.4; charset=utf-8")
        .result(metrics.registry.scrape().getBytes(UTF_8));
    metrics.registry.close();
  }

  private void add(Status.Health dataset, Instant now) {
    DatasetName name = dataset.name();
    gauge(
        name,
        "stale",
        "1 if it is overdue, behind its inputs, or its file is missing",
        dataset.stale() ? 1 : 0);
    gauge(
        name,
        "failed",
        "1 if its last update failed",
        dataset.state() == Status.State.FAILED ? 1 : 0);
    gauge(
        name,
        "waiting",
        "1 if its update is waiting for its source, a retry or another update",
        dataset.waitingFor() == null ? 0 : 1);
    if (dataset.freshAsOf() != null) {
      gauge(
          name,
          "age.seconds",
          "Time since it was last known to be up to date",
          Duration.between(dataset.freshAsOf(), now).toMillis() / 1e3);
    }
    if (dataset.nextUpdate() != null) {
      gauge(
          name,
          "next.update.timestamp.seconds",
          "When a schedule next updates it",
          dataset.nextUpdate().toEpochMilli() / 1e3);
    }
  }

  private void add(Datasets.Info dataset) {
    if (dataset.rows() != null) {
      gauge(dataset.name(), "rows", "Rows in its current version", dataset.rows());
    }
    Datasets.LastUpdate last = dataset.lastUpdate();
    if (last != null) {
      gauge(
          dataset.name(),
          "last.success.timestamp.seconds",
          "When its last successful update ended",
          last.time().toEpochMilli() / 1e3);
      gauge(
          dataset.name(),
          "last.update.duration.seconds",
          "How long that update took",
          last.seconds());
    }
  }

  private void gauge(DatasetName dataset, String name, String help, Number value) {
    gauge("freshet.dataset." + name, help, "dataset", dataset, value);
  }

  private void gauge(String name, String help, String label, Object labelled, Number value) {
    Gauge.builder(name, () -> value)
        .description(help)
        .tag(label, labelled.toString())
        .register(registry);
  }
}
