# For `promtool test rules`. These check how long each rule waits.
rule_files: [../../deploy/prometheus/alerts.yaml]
tests:
  - name: a stopped service
    interval: 1m
    input_series:
      - { series: 'pricebuster_searches_total{result="complete"}', values: 1 1 1 stale }
    alert_rule_test:
      - { eval_time: 2m, alertname: ServiceDown }
      - eval_time: 5m
        alertname: ServiceDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No front end can be scraped }
  - name: a stale feed and a missing worker
    interval: 1m
    input_series:
      - { series: 'pricebuster_retailer_stale{retailer="acme"}', values: 1+0x40 }
      - { series: 'pricebuster_retailer_workers{retailer="mine"}', values: 0+0x40 }
    alert_rule_test:
      - eval_time: 31m
        alertname: FeedStale
        exp_alerts:
          - exp_labels: { severity: warning, retailer: acme }
            exp_annotations: { summary: The feed of acme cannot be refreshed }
      - eval_time: 3m
        alertname: RetailerHasNoWorker
        exp_alerts:
          - exp_labels: { severity: warning, retailer: mine }
            exp_annotations: { summary: mine has no worker }
