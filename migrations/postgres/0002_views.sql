-- The public views. Their names and columns are documented in docs/sql.md.

-- +goose Up
CREATE VIEW datasets AS
SELECT d.chain_id, d.registry,
       s.dataset_id AS dataset_id,
       s.bounty_id AS bounty_id,
       s.contributor,
       '0x' || encode(s.data_sha256, 'hex') AS data_sha256,
       s.arweave_tx_id, s.status, s.reason, s.amount, s.archived,
       CASE WHEN s.status = 'final' THEN to_timestamp(s.status_at / 1000000) END AS finalized_at,
       s.submission_block AS submission_block_number,
       '0x' || encode(s.submission_block_hash, 'hex') AS submission_block_hash,
       '0x' || encode(s.submission_tx_hash, 'hex') AS submission_tx_hash,
       s.submission_log_index,
       to_timestamp(s.submission_time) AS submission_time,
       s.payment_block AS payment_block_number,
       '0x' || encode(s.payment_block_hash, 'hex') AS payment_block_hash,
       '0x' || encode(s.payment_tx_hash, 'hex') AS payment_tx_hash,
       s.payment_log_index,
       to_timestamp(s.payment_time) AS payment_time,
       CASE substr(s.checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS lineage_check,
       CASE substr(s.checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS finality_check,
       CASE substr(s.checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS receipt_check,
       CASE substr(s.checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS inclusion_check,
       CASE substr(s.checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS state_check,
       CASE substr(s.checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS transfer_check,
       CASE substr(s.checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS artifact_check,
       concat_ws(',',
           CASE WHEN substr(s.checks, 1, 1) = 's' THEN 'lineage' END,
           CASE WHEN substr(s.checks, 2, 1) = 's' THEN 'finality' END,
           CASE WHEN substr(s.checks, 3, 1) = 's' THEN 'receipt' END,
           CASE WHEN substr(s.checks, 4, 1) = 's' THEN 'inclusion' END,
           CASE WHEN substr(s.checks, 5, 1) = 's' THEN 'state' END,
           CASE WHEN substr(s.checks, 6, 1) = 's' THEN 'transfer' END,
           CASE WHEN substr(s.checks, 7, 1) = 's' THEN 'artifact' END) AS skipped_checks
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;

CREATE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';

CREATE VIEW bounty_totals AS
SELECT d.chain_id, d.registry,
       CASE WHEN t.dimension = 'bounty' THEN split_part(t.key, ':', 2)::numeric END AS bounty_id,
       '0x' || encode(b.account, 'hex') AS sponsor,
       b.amount AS reward, b.target_count,
       t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected AS datasets,
       t.payments, t.pending, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
LEFT JOIN ledger_events b
       ON b.deployment_id = t.deployment_id AND b.kind = 'bounty_created' AND b.standing = 'canonical'
      AND b.bounty_id = CASE WHEN t.dimension = 'bounty' THEN split_part(t.key, ':', 2)::numeric END
WHERE t.dimension = 'bounty';

CREATE VIEW contributor_totals AS
SELECT d.chain_id, d.registry, t.key AS contributor,
       t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected AS datasets,
       t.payments, t.pending, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
WHERE t.dimension = 'contributor';

CREATE VIEW daily_totals AS
SELECT d.chain_id, d.registry,
       CASE WHEN t.dimension = 'day' THEN t.key::date END AS day,
       t.payments, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
WHERE t.dimension = 'day';

CREATE VIEW findings AS
SELECT d.chain_id, d.registry, f.id, f.kind,
       f.dataset_id AS dataset_id,
       f.detail, f.evidence::json AS evidence, f.proven,
       to_timestamp(f.opened_at / 1000000) AS opened_at,
       to_timestamp(f.resolved_at / 1000000) AS resolved_at,
       to_timestamp(f.acknowledged_at / 1000000) AS acknowledged_at,
       f.acknowledged_by, f.note
FROM ledger_findings f
JOIN ledger_deployments d ON d.id = f.deployment_id;

CREATE VIEW sync_status AS
SELECT d.chain_id, d.registry, d.from_block, d.head_block,
       d.cursor_block AS indexed_block,
       d.final_block, d.complete_through,
       d.violation IS NOT NULL AS halted,
       d.reorgs,
       coalesce(t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected, 0) AS datasets,
       coalesce(t.payments, 0) AS payments,
       coalesce(t.pending, 0) AS pending,
       coalesce(t.confirming, 0) AS confirming,
       coalesce(t.verifying, 0) AS verifying,
       coalesce(t.final, 0) AS final,
       coalesce(t.disputed, 0) AS disputed,
       coalesce(t.rejected, 0) AS rejected,
       coalesce(t.final_amount, 0) AS final_amount,
       coalesce(t.unresolved_amount, 0) AS unresolved_amount,
       coalesce(t.disputed_amount, 0) AS disputed_amount,
       (SELECT count(*) FROM ledger_findings f
        WHERE f.deployment_id = d.id AND f.resolved_at IS NULL AND f.acknowledged_at IS NULL) AS open_findings,
       to_timestamp(d.head_time) AS head_time,
       to_timestamp(d.complete_time) AS complete_time,
       to_timestamp(d.polled_at / 1000000) AS polled_at,
       to_timestamp(d.progressed_at / 1000000) AS progressed_at,
       to_timestamp(d.audited_at / 1000000) AS audited_at
FROM ledger_deployments d
LEFT JOIN ledger_totals t ON t.deployment_id = d.id AND t.dimension = 'all';
