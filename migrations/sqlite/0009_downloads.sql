-- Downloads in slices, and what is known of each artifact.

-- +goose Up

-- How far a download has come. It is no evidence, and counts only while the dataset names the artifact with this fingerprint.
-- state is the verifier's. under_way is false between two attempts. doublings is how often its time limit has been doubled.
CREATE TABLE ledger_downloads (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    fingerprint   blob NOT NULL,
    artifact_tag  integer NOT NULL,
    under_way     integer NOT NULL,
    crawling      integer NOT NULL,
    doublings     integer NOT NULL,
    bytes         integer NOT NULL,
    total_bytes   integer,
    shards        integer NOT NULL,
    total_shards  integer NOT NULL,
    saved_at      integer NOT NULL,
    state         blob NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
) STRICT;
CREATE INDEX downloads_under_way ON ledger_downloads (deployment_id) WHERE under_way;

-- A long manifest's text and its list of shards, while it is checked.
CREATE TABLE ledger_download_parts (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    sha256        blob NOT NULL,
    data          blob NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, sha256)
) STRICT;

ALTER TABLE ledger_shards ADD COLUMN unproven integer NOT NULL DEFAULT 0;

-- A paid dataset's download goes first. Its first try has 2^62 added to its priority.
UPDATE ledger_datasets SET artifact_priority = artifact_priority + 4611686018427387904
WHERE artifact_priority IS NOT NULL AND amount IS NOT NULL;
CREATE INDEX paid_artifact_work ON ledger_datasets (deployment_id, artifact_due)
WHERE artifact_due IS NOT NULL AND amount IS NOT NULL AND status <> 'final';

-- These are filled as the ledger is decided again under this release's rules.
ALTER TABLE ledger_datasets ADD COLUMN artifact_kind text CONSTRAINT known_artifact_kind CHECK (artifact_kind IN ('file', 'manifest'));
ALTER TABLE ledger_datasets ADD COLUMN artifact_size integer;
ALTER TABLE ledger_datasets ADD COLUMN artifact_shards integer;

DROP VIEW final_settlements;
DROP VIEW datasets;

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
       s.lineage_check,
       s.finality_check,
       s.receipt_check,
       s.inclusion_check,
       s.state_check,
       s.transfer_check,
       s.artifact_check,
       rtrim(
           CASE WHEN s.lineage_check = 'skipped' THEN 'lineage,' ELSE '' END ||
           CASE WHEN s.finality_check = 'skipped' THEN 'finality,' ELSE '' END ||
           CASE WHEN s.receipt_check = 'skipped' THEN 'receipt,' ELSE '' END ||
           CASE WHEN s.inclusion_check = 'skipped' THEN 'inclusion,' ELSE '' END ||
           CASE WHEN s.state_check = 'skipped' THEN 'state,' ELSE '' END ||
           CASE WHEN s.transfer_check = 'skipped' THEN 'transfer,' ELSE '' END ||
           CASE WHEN s.amount_check = 'skipped' THEN 'amount,' ELSE '' END ||
           CASE WHEN s.artifact_check = 'skipped' THEN 'artifact,' ELSE '' END, ',') AS skipped_checks,
       s.amount_check,
       s.waivers AS waivers,
       CASE WHEN s.amount IS NOT NULL THEN coalesce(s.recipient, s.contributor) END AS recipient,
       -- The finality check fails where a violation has revoked the block.
       CASE WHEN s.finality_check = 'fail' THEN NULL
            WHEN s.payment_block <= d.final_block AND EXISTS (
                SELECT 1 FROM ledger_certificates c
                WHERE c.deployment_id = s.deployment_id AND c.block_number = s.payment_block AND c.block_hash = s.payment_block_hash
            ) THEN 'validators'
            WHEN s.payment_block <= d.agreed_block THEN 'endpoints'
            WHEN s.payment_block <= d.final_block THEN 'node' END AS attested_by,
       s.artifact_kind, s.artifact_size, s.artifact_shards,
       p.bytes AS download_bytes, p.total_bytes AS download_total_bytes,
       p.shards AS download_shards, p.total_shards AS download_total_shards
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id
LEFT JOIN ledger_downloads p ON p.deployment_id = s.deployment_id AND p.dataset_id = s.dataset_id
     AND p.artifact_tag = s.artifact_tag AND p.bytes > 0 AND coalesce(s.artifact_priority, s.artifact_due) IS NOT NULL;

CREATE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';
