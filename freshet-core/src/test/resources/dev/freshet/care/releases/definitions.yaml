# A changed url forces a full update, and a test's port and paths differ from the recording's. So
# each url is a reference to a stored secret, which the test replaces.
connections:
  pg: {url: "${secret:pg_url.password}", user: release_reader, password: release-password}
  lite: {url: "${secret:lite_url.password}"}

schedules: [{name: nightly, cron: "0 2 * * *", zone: Europe/Berlin}]

folders:
  sales: {schedules: [{name: hourly, every: 1h}]}
  study: {project: true}

datasets:
  # No version may expire, whatever the year in which the test runs.
  sales.payments: {connection: pg, table: payments, <<: &retention {keep_versions: 5200w}}
  sales.refunds: {connection: pg, table: refunds, keep_deleted: true, <<: *retention}
  sales.orders: {connection: pg, table: orders, incremental: {cursor: updated}, <<: *retention}
  sales.largest: {view: select max(amount) as amount from sales.payments, <<: *retention}
  sales.large: {from: sales.payments, steps: [{filter: amount > 100}], <<: *retention}
  sales.products: {connection: lite, table: products, search: true, <<: *retention}
  sales.customers: {connection: lite, table: customers, steps: [{drop: [ssn]}], <<: *retention}
  sales.visits: {connection: lite, table: visits, incremental: {cursor: day}, <<: *retention}
  sales.readings: {connection: lite, table: readings, sample: 5, <<: *retention}
  sales.counter: {connection: lite, table: counter, <<: *retention}
  sales.logs: {file: "home/demo/*.csv", <<: *retention}

  # These two hold rows that their source has purged.
  purged.clicks: {connection: lite, table: clicks, incremental: {cursor: day}, <<: *retention}
  purged.trades:
    connection: lite
    table: trades
    incremental:
      checkpoint: {YEAR: select max(year) from trades}
      insert: select id, year from trades where year > $(YEAR)
    <<: *retention

  study.payments: {from: sales.payments, <<: *retention}
  study.customers: {from: sales.customers, steps: [{filter: id > 1}], <<: *retention}
