# For Prometheus. Scrape every process under the job "doorsill". See docs/deploy.md.
groups:
  - name: doorsill
    rules:
      - alert: DoorsillDown
        expr: up{job="doorsill"} == 0 or absent(up{job="doorsill"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped.'
          description: 'Run doorsill doctor.'

      - alert: DoorsillWebhooksNotHeld
        expr: sum by (provider, reason) (increase(doorsill_webhooks_rejected_total{reason=~"not_held|no_secret|busy"}[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: 'Webhooks from {{ $labels.provider }} get 503 ({{ $labels.reason }}).'
          description: 'Run doorsill doctor, and once it passes, doorsill reconcile.'

      - alert: DoorsillSignaturesFail
        expr: sum by (provider) (increase(doorsill_webhooks_rejected_total{reason="bad_signature"}[30m])) > 3 and sum by (provider) (increase(doorsill_webhooks_accepted_total[30m])) == 0
        labels: { severity: warning }
        annotations:
          summary: 'Webhooks from {{ $labels.provider }} have wrong signatures, and none is accepted.'
          description: 'Copy the webhook secret again.'

      - alert: DoorsillClockSkew
        expr: sum(increase(doorsill_webhooks_dropped_total{reason="stale_timestamp"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'Webhooks from Linear are dropped for their timestamps.'
          description: 'Set the clock of the server.'

      - alert: DoorsillLinearWebhooksMissed
        expr: sum(increase(doorsill_linear_recovered_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'A sweep found prompts that no webhook brought.'
          description: 'Linear may have disabled the webhook.'

      - alert: DoorsillNoSweep
        expr: time() - max(doorsill_last_sweep_timestamp_seconds) > 90 * 60
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'No sweep has ended for 90 minutes.'
          description: 'See that a worker runs, and that the Schedule is not paused.'

      - alert: DoorsillNoRunner
        expr: max by (agent) (doorsill_untaken_work_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Work waits for {{ $labels.agent }}, which takes no turn.'
          description: 'Start doorsill run with its token.'

      - alert: DoorsillWorkParked
        expr: max by (agent) (doorsill_inbox_items{state="parked"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.agent }} has parked work.'
          description: 'Run doorsill parked list.'

      - alert: DoorsillNeedsOperator
        expr: max by (alert) (doorsill_alerts) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Doorsill has raised the alert {{ $labels.alert }}.'
          description: 'Run doorsill alerts, which gives the remedy.'
