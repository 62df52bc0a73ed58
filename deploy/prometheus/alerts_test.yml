# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a restart is quiet, and an outage is not
    interval: 1m
    input_series:
      - {series: 'up{job="arcv-indexer"}', values: '1 0 1 1 0x5'}
    alert_rule_test:
      - {eval_time: 2m, alertname: ArcvDown}
      - eval_time: 7m
        alertname: ArcvDown
        exp_alerts:
          - exp_labels: {severity: critical, job: arcv-indexer}
            exp_annotations: {summary: "The indexer cannot be scraped."}

  - name: the job is not scraped at all
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: '1x5'}
    alert_rule_test:
      - eval_time: 3m
        alertname: ArcvDown
        exp_alerts:
          - exp_labels: {severity: critical, job: arcv-indexer}
            exp_annotations: {summary: "The indexer cannot be scraped."}

  - name: the database goes away
    interval: 1m
    input_series:
      - {series: 'arcv_database_up', values: '1x4 0x5'}
    alert_rule_test:
      - {eval_time: 4m, alertname: ArcvDatabaseDown}
      - eval_time: 8m
        alertname: ArcvDatabaseDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The indexer cannot read its ledger."}

  - name: a leader and its standby give one alert for a halt
    interval: 1m
    input_series:
      - {series: 'arcv_halted{chain_id="5042", registry="0xaa", instance="a"}', values: '0 0 1'}
      - {series: 'arcv_halted{chain_id="5042", registry="0xaa", instance="b"}', values: '0 0 1'}
    alert_rule_test:
      - {eval_time: 1m, alertname: ArcvHalted}
      - eval_time: 2m
        alertname: ArcvHalted
        exp_alerts:
          - exp_labels: {severity: critical, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "A final block was replaced, and indexing is halted."}

  - name: progress and the audit stop
    interval: 1m
    input_series:
      - {series: 'arcv_halted{chain_id="5042", registry="0xaa"}', values: '0x110'}
      - {series: 'arcv_progress_age_seconds{chain_id="5042", registry="0xaa"}', values: '1x40 60+60x70'}
      - {series: 'arcv_audit_age_seconds{chain_id="5042", registry="0xaa"}', values: '30x40 60+60x70'}
    alert_rule_test:
      - {eval_time: 40m, alertname: ArcvNoProgress}
      - eval_time: 47m
        alertname: ArcvNoProgress
        exp_alerts:
          - exp_labels: {severity: critical, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "No new block has been indexed for minutes."}
      - {eval_time: 90m, alertname: ArcvAuditStale}
      - eval_time: 105m
        alertname: ArcvAuditStale
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "The completeness audit has not held lately, so a payment may be missing."}

  - name: progress and the audit never began
    interval: 1m
    input_series:
      - {series: 'arcv_halted{chain_id="5042", registry="0xaa"}', values: '0x40'}
    alert_rule_test:
      - eval_time: 4m
        alertname: ArcvNoProgress
        exp_alerts:
          - exp_labels: {severity: critical, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "No new block has been indexed for minutes."}
      - eval_time: 31m
        alertname: ArcvAuditStale
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "The completeness audit has not held lately, so a payment may be missing."}

  - name: a short backfill is quiet, and a lasting lag is not
    interval: 1m
    input_series:
      - {series: 'arcv_lag_blocks{chain_id="5042", registry="0xaa"}', values: '9000x10 0x5 500x20'}
    alert_rule_test:
      - {eval_time: 16m, alertname: ArcvLagging}
      - eval_time: 35m
        alertname: ArcvLagging
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "Indexing is 500 blocks behind the head."}

  - name: a payment stays unverified
    interval: 1m
    input_series:
      - {series: 'arcv_oldest_unverified_payment_age_seconds{chain_id="5042", registry="0xaa"}', values: '20400+60x50'}
    alert_rule_test:
      - {eval_time: 20m, alertname: ArcvPaymentUnverified}
      - eval_time: 40m
        alertname: ArcvPaymentUnverified
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "A payment from over six hours ago is not verified."}

  - name: a finding alerts until it is acknowledged
    interval: 1m
    input_series:
      - {series: 'arcv_open_findings{chain_id="5042", registry="0xaa", kind="state_mismatch"}', values: '2x10 0x5'}
      - {series: 'arcv_open_findings{chain_id="5042", registry="0xaa", kind="logs_missing"}', values: '0x15'}
    alert_rule_test:
      - eval_time: 6m
        alertname: ArcvFindingOpen
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa", kind: state_mismatch}
            exp_annotations: {summary: "Open state_mismatch findings: 2."}
      - {eval_time: 12m, alertname: ArcvFindingOpen}

  - name: one reorg is quiet, and many are not
    interval: 1m
    input_series:
      - {series: 'arcv_reorgs_total{chain_id="5042", registry="0xaa"}', values: '0x10 1x20 2+1x10'}
    alert_rule_test:
      - {eval_time: 30m, alertname: ArcvReorgs}
      - eval_time: 42m
        alertname: ArcvReorgs
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "The chain has reorganised more than five times in an hour."}

  - name: one of two endpoints fails
    interval: 1m
    input_series:
      - {series: 'arcv_rpc_calls_total{endpoint="bad", method="eth_getLogs"}', values: '0+100x20'}
      - {series: 'arcv_rpc_errors_total{endpoint="bad", method="eth_getLogs"}', values: '0+50x20'}
      - {series: 'arcv_rpc_calls_total{endpoint="good", method="eth_getLogs"}', values: '0+100x20'}
      - {series: 'arcv_rpc_errors_total{endpoint="good", method="eth_getLogs"}', values: '0+5x20'}
    alert_rule_test:
      - eval_time: 15m
        alertname: ArcvRPCErrors
        exp_alerts:
          - exp_labels: {severity: warning, endpoint: bad}
            exp_annotations: {summary: "Over a quarter of the calls to bad fail."}

  - name: one gateway fails, and the other is idle
    interval: 1m
    input_series:
      - {series: 'arcv_gateway_requests_total{gateway="bad"}', values: '0+10x30'}
      - {series: 'arcv_gateway_errors_total{gateway="bad"}', values: '0+9x30'}
      - {series: 'arcv_gateway_requests_total{gateway="idle"}', values: '4x30'}
      - {series: 'arcv_gateway_errors_total{gateway="idle"}', values: '4x30'}
    alert_rule_test:
      - eval_time: 20m
        alertname: ArcvGatewayErrors
        exp_alerts:
          - exp_labels: {severity: warning, gateway: bad}
            exp_annotations: {summary: "Over half of the requests to bad fail."}

  - name: a dead receiver alerts, and one that is idle, back soon or catching up does not
    interval: 1m
    input_series:
      - {series: 'arcv_webhook_backlog{chain_id="5042", registry="0xaa"}', values: '0 1x10 3x20'}
      - {series: 'arcv_webhook_backlog{chain_id="5042", registry="0xbb"}', values: '0x30'}
      - {series: 'arcv_webhook_backlog{chain_id="5042", registry="0xcc"}', values: '0x10 4x10 0x10'}
      - {series: 'arcv_webhook_backlog{chain_id="5042", registry="0xdd"}', values: '9000-100x30'}
    alert_rule_test:
      - {eval_time: 10m, alertname: ArcvWebhookBacklog}
      - eval_time: 20m
        alertname: ArcvWebhookBacklog
        exp_alerts:
          - exp_labels: {severity: warning, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "A webhook's backlog is not shrinking. Messages waiting: 3."}

  - name: a sweep alerts at once and only once, until it is acknowledged
    interval: 1m
    input_series:
      - {series: 'arcv_open_findings{chain_id="5042", registry="0xaa", kind="unexplained_outflow", instance="a"}', values: '0 1x8 0'}
      - {series: 'arcv_open_findings{chain_id="5042", registry="0xaa", kind="unexplained_outflow", instance="b"}', values: '0 1x8 0'}
      - {series: 'arcv_open_findings{chain_id="5042", registry="0xaa", kind="escrow_short"}', values: '0 1x9'}
    alert_rule_test:
      - {eval_time: 0m, alertname: ArcvUnexplainedOutflow}
      - {eval_time: 0m, alertname: ArcvEscrowShort}
      - eval_time: 1m
        alertname: ArcvUnexplainedOutflow
        exp_alerts:
          - exp_labels: {severity: critical, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "Money left the registry that is neither a payment nor a refund. Outflows: 1."}
      - {eval_time: 9m, alertname: ArcvFindingOpen}
      - {eval_time: 10m, alertname: ArcvUnexplainedOutflow}
      - eval_time: 10m
        alertname: ArcvEscrowShort
        exp_alerts:
          - exp_labels: {severity: critical, chain_id: "5042", registry: "0xaa"}
            exp_annotations: {summary: "The registry's balance is below what its bounties have in escrow."}
