groups:
  - name: pricebuster
    rules:
      - alert: ServiceDown
        expr: absent(pricebuster_searches_total)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: No front end can be scraped }
      - alert: NoBroker
        expr: pricebuster_brokers_up == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.instance }} reaches no broker" }
      - alert: ProcessDown
        expr: pricebuster_child_up == 0 or increase(pricebuster_child_restarts_total[10m]) > 3
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.child }} does not answer, or keeps being restarted" }
      - alert: ConfigurationRefused
        expr: max(pricebuster_config_refused) == 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "The configuration file has a fault, so an older one is in force and a restart would fail" }
      - alert: DeadlinesMissed
        expr: sum(rate(pricebuster_missed_deadlines_total[5m])) > 0.01 * sum(rate(pricebuster_searches_total[5m]))
        for: 5m
        labels: { severity: critical }
        annotations: { summary: Over 1% of answers are late; front ends lack CPU }
      - alert: SearchesRefused
        expr: sum(rate(pricebuster_refused_searches_total{code="503"}[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Searches are refused with 503 }
      - alert: RetailerHasNoWorker
        expr: max by (retailer) (pricebuster_retailer_workers) == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.retailer }} has no worker" }
      - alert: RetailerFailing
        expr: >
          sum by (retailer) (rate(pricebuster_retailer_outcomes_total{status!="ok"}[10m]))
          > 0.2 * sum by (retailer) (rate(pricebuster_retailer_outcomes_total[10m]))
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.retailer }} is missing from over 20% of answers" }
      - alert: QueueNeverEmpty
        expr: min_over_time(pricebuster_queue_depth[5m]) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.retailer }} needs more slots or a higher rate limit" }
      - alert: FeedStale
        expr: max by (retailer) (pricebuster_retailer_stale) == 1
        for: 30m
        labels: { severity: warning }
        annotations: { summary: "The feed of {{ $labels.retailer }} cannot be refreshed" }
      - alert: RetailerUnusable
        expr: max by (retailer) (pricebuster_retailer_failing) == 1
        for: 30m
        labels: { severity: warning }
        annotations: { summary: "The last call to {{ $labels.retailer }} failed, or its feed has no offers" }
      - alert: MessagesDropped
        expr: sum by (kind) (rate(pricebuster_dropped_messages_total{kind=~"malformed.*|forbidden|peer_full"}[10m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Messages are dropped as {{ $labels.kind }}" }
      - alert: WatchesOverdue
        expr: max(pricebuster_watches_overdue) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: Watches are checked late; add a watcher or raise their every_s }
      - alert: AlertsNotDelivered
        expr: max by (channel) (pricebuster_alert_deliveries_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "The channel {{ $labels.channel }} does not take its alerts" }
      - alert: StoreFailing
        expr: pricebuster_store_up == 0 or rate(pricebuster_store_failures_total[5m]) > 0
        for: 10m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.instance }} cannot use the store of watches" }
