-- The public views. Their names and columns are documented in docs/sql.md.

-- +goose Up
CREATE VIEW datasets AS
SELECT d.chain_id, d.registry,
       CAST(substr(s.dataset_id, 4) AS text) AS dataset_id,
       CAST(substr(s.bounty_id, 4) AS text) AS bounty_id,
       s.contributor,
       nullif('0x' || lower(hex(s.data_sha256)), '0x') AS data_sha256,
       s.arweave_tx_id, s.status, s.reason, s.amount, s.archived,
       CASE WHEN s.status = 'final' THEN strftime('%Y-%m-%dT%H:%M:%SZ', s.status_at / 1000000, 'unixepoch') END AS finalized_at,
       s.submission_block AS submission_block_number,
       nullif('0x' || lower(hex(s.submission_block_hash)), '0x') AS submission_block_hash,
       nullif('0x' || lower(hex(s.submission_tx_hash)), '0x') AS submission_tx_hash,
       s.submission_log_index,
       strftime('%Y-%m-%dT%H:%M:%SZ', s.submission_time, 'unixepoch') AS submission_time,
       s.payment_block AS payment_block_number,
       nullif('0x' || lower(hex(s.payment_block_hash)), '0x') AS payment_block_hash,
       nullif('0x' || lower(hex(s.payment_tx_hash)), '0x') AS payment_tx_hash,
       s.payment_log_index,
       strftime('%Y-%m-%dT%H:%M:%SZ', s.payment_time, 'unixepoch') AS payment_time,
       CASE substr(s.checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS lineage_check,
       CASE substr(s.checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS finality_check,
       CASE substr(s.checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS receipt_check,
       CASE substr(s.checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS inclusion_check,
       CASE substr(s.checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS state_check,
       CASE substr(s.checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS transfer_check,
       CASE substr(s.checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS artifact_check,
       rtrim(
           CASE WHEN substr(s.checks, 1, 1) = 's' THEN 'lineage,' ELSE '' END ||
           CASE WHEN substr(s.checks, 2, 1) = 's' THEN 'finality,' ELSE '' END ||
           CASE WHEN substr(s.checks, 3, 1) = 's' THEN 'receipt,' ELSE '' END ||
           CASE WHEN substr(s.checks, 4, 1) = 's' THEN 'inclusion,' ELSE '' END ||
           CASE WHEN substr(s.checks, 5, 1) = 's' THEN 'state,' ELSE '' END ||
           CASE WHEN substr(s.checks, 6, 1) = 's' THEN 'transfer,' ELSE '' END ||
           CASE WHEN substr(s.checks, 7, 1) = 's' THEN 'artifact,' ELSE '' END, ',') AS skipped_checks
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;

CREATE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';

CREATE VIEW bounty_totals AS
SELECT d.chain_id, d.registry,
       CAST(substr(t.key, 4) AS text) AS bounty_id,
       nullif('0x' || lower(hex(b.account)), '0x') AS sponsor,
       b.amount AS reward, b.target_count,
       t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected AS datasets,
       t.payments, t.pending, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
LEFT JOIN ledger_events b
       ON b.deployment_id = t.deployment_id AND b.kind = 'bounty_created' AND b.standing = 'canonical'
      AND b.bounty_id = t.key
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
       t.key AS day,
       t.payments, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
WHERE t.dimension = 'day';

CREATE VIEW findings AS
SELECT d.chain_id, d.registry, f.id, f.kind,
       CAST(substr(f.dataset_id, 4) AS text) AS dataset_id,
       f.detail, f.evidence, f.proven,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.opened_at / 1000000, 'unixepoch') AS opened_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.resolved_at / 1000000, 'unixepoch') AS resolved_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.acknowledged_at / 1000000, 'unixepoch') AS acknowledged_at,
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
       coalesce(t.final_amount, '0') AS final_amount,
       coalesce(t.unresolved_amount, '0') AS unresolved_amount,
       coalesce(t.disputed_amount, '0') AS disputed_amount,
       (SELECT count(*) FROM ledger_findings f
        WHERE f.deployment_id = d.id AND f.resolved_at IS NULL AND f.acknowledged_at IS NULL) AS open_findings,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.head_time, 'unixepoch') AS head_time,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.complete_time, 'unixepoch') AS complete_time,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.polled_at / 1000000, 'unixepoch') AS polled_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.progressed_at / 1000000, 'unixepoch') AS progressed_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.audited_at / 1000000, 'unixepoch') AS audited_at
FROM ledger_deployments d
LEFT JOIN ledger_totals t ON t.deployment_id = d.id AND t.dimension = 'all';
