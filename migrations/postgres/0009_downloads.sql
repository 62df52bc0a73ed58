-- Downloads in slices, and what is known of each artifact.

-- +goose Up

-- These are filled as the ledger is decided again under this release's rules.
ALTER TABLE ledger_datasets ADD COLUMN artifact_kind text CONSTRAINT known_artifact_kind CHECK (artifact_kind IN ('file', 'manifest'));
ALTER TABLE ledger_datasets ADD COLUMN artifact_size bigint;
ALTER TABLE ledger_datasets ADD COLUMN artifact_shards bigint;

CREATE OR REPLACE VIEW datasets AS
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
       s.lineage_check,
       s.finality_check,
       s.receipt_check,
       s.inclusion_check,
       s.state_check,
       s.transfer_check,
       s.artifact_check,
       concat_ws(',',
           CASE WHEN s.lineage_check = 'skipped' THEN 'lineage' END,
           CASE WHEN s.finality_check = 'skipped' THEN 'finality' END,
           CASE WHEN s.receipt_check = 'skipped' THEN 'receipt' END,
           CASE WHEN s.inclusion_check = 'skipped' THEN 'inclusion' END,
           CASE WHEN s.state_check = 'skipped' THEN 'state' END,
           CASE WHEN s.transfer_check = 'skipped' THEN 'transfer' END,
           CASE WHEN s.amount_check = 'skipped' THEN 'amount' END,
           CASE WHEN s.artifact_check = 'skipped' THEN 'artifact' END) AS skipped_checks,
       s.amount_check,
       s.waivers::json AS waivers,
       CASE WHEN s.amount IS NOT NULL THEN coalesce(s.recipient, s.contributor) END AS recipient,
       -- The finality check fails where a violation has revoked the block.
       CASE WHEN s.finality_check = 'fail' THEN NULL
            WHEN s.payment_block <= d.final_block AND EXISTS (
                SELECT 1 FROM ledger_certificates c
                WHERE c.deployment_id = s.deployment_id AND c.block_number = s.payment_block AND c.block_hash = s.payment_block_hash
            ) THEN 'validators'
            WHEN s.payment_block <= d.agreed_block THEN 'endpoints'
            WHEN s.payment_block <= d.final_block THEN 'node' END AS attested_by,
       s.artifact_kind, s.artifact_size, s.artifact_shards
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;

CREATE OR REPLACE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';
