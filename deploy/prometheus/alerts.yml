# Each alert has an entry in docs/runbook.md. Scrape /metrics under the job name arcv-indexer.
# A standby and a `serve` report the same ledger, so figures of the ledger are taken once for each deployment.
# What has never happened has no age: the second half of a rule on an age catches that.
groups:
  - name: arcv-indexer
    rules:
      - alert: ArcvDown
        expr: up{job="arcv-indexer"} == 0 or absent(up{job="arcv-indexer"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The indexer cannot be scraped.

      - alert: ArcvDatabaseDown
        expr: arcv_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The indexer cannot read its ledger.

      - alert: ArcvHalted
        expr: max by (chain_id, registry) (arcv_halted) == 1
        labels: {severity: critical}
        annotations:
          summary: A final block was replaced, and indexing is halted.

      - alert: ArcvNoProgress
        expr: |
          min by (chain_id, registry) (arcv_progress_age_seconds) > 120
          or (max by (chain_id, registry) (arcv_halted) unless on (chain_id, registry) arcv_progress_age_seconds)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No new block has been indexed for minutes.

      - alert: ArcvLagging
        expr: max by (chain_id, registry) (arcv_lag_blocks) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Indexing is {{ $value }} blocks behind the head.

      - alert: ArcvAuditStale
        expr: |
          min by (chain_id, registry) (arcv_audit_age_seconds) > 1800
          or (max by (chain_id, registry) (arcv_halted) unless on (chain_id, registry) arcv_audit_age_seconds)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The completeness audit has not held lately, so a payment may be missing.

      - alert: ArcvPaymentUnverified
        # A fresh upload can take hours to reach every gateway.
        expr: max by (chain_id, registry) (arcv_oldest_unverified_payment_age_seconds) > 6 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A payment from over six hours ago is not verified.

      - alert: ArcvUnexplainedOutflow
        # The finding is exact where a float of coins would lose a small outflow, and acknowledging it ends the alert.
        expr: max by (chain_id, registry) (arcv_open_findings{kind="unexplained_outflow"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Money left the registry that is neither a payment nor a refund. Outflows: {{ $value }}."

      - alert: ArcvEscrowShort
        expr: max by (chain_id, registry) (arcv_open_findings{kind="escrow_short"}) > 0
        labels: {severity: critical}
        annotations:
          summary: The registry's balance is below what its bounties have in escrow.

      - alert: ArcvFindingOpen
        # The indexer often repairs a gap by itself within a minute or two.
        expr: max by (chain_id, registry, kind) (arcv_open_findings{kind!~"unexplained_outflow|escrow_short"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Open {{ $labels.kind }} findings: {{ $value }}."

      - alert: ArcvReorgs
        expr: max by (chain_id, registry) (increase(arcv_reorgs_total[1h])) > 5
        labels: {severity: warning}
        annotations:
          summary: The chain has reorganised more than five times in an hour.

      - alert: ArcvRPCErrors
        expr: sum by (endpoint) (rate(arcv_rpc_errors_total[5m])) / sum by (endpoint) (rate(arcv_rpc_calls_total[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of the calls to {{ $labels.endpoint }} fail.

      - alert: ArcvGatewayErrors
        expr: sum by (gateway) (rate(arcv_gateway_errors_total[15m])) / sum by (gateway) (rate(arcv_gateway_requests_total[15m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over half of the requests to {{ $labels.gateway }} fail.

      - alert: ArcvWebhookBacklog
        # A receiver that is catching up has a backlog below its recent peak.
        expr: max by (chain_id, registry) (arcv_webhook_backlog > 0 and arcv_webhook_backlog >= max_over_time(arcv_webhook_backlog[10m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A webhook's backlog is not shrinking. Messages waiting: {{ $value }}."
