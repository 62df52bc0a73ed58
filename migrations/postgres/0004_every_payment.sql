-- The amount as a check of its own, waivers, and every payment in the totals.
-- The values are filled in after this, as the ledger is decided again under the present rules.

-- +goose Up
-- The amount's letter goes before the artifact's. It is skipped until it is decided.
UPDATE ledger_datasets SET checks = substr(checks, 1, 6) || 's' || substr(checks, 7);

-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
ALTER TABLE ledger_datasets ADD COLUMN recipient text COLLATE "C";
ALTER TABLE ledger_datasets ADD COLUMN has_extra_payments boolean NOT NULL DEFAULT false;
ALTER TABLE ledger_datasets ADD COLUMN waivers text;
CREATE INDEX irregularly_paid_datasets ON ledger_datasets (deployment_id, dataset_id) WHERE recipient IS NOT NULL OR has_extra_payments;

-- A dataset's payments after its first, numbered from 1. Derived from its events, as its row is.
CREATE TABLE ledger_extra_payments (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    ordinal       integer NOT NULL,
    recipient     text COLLATE "C" NOT NULL,
    amount        numeric NOT NULL,
    payment_block bigint NOT NULL,
    payment_time  bigint NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, ordinal)
);

-- payments includes extra_payments, which the contract's counters know nothing of.
ALTER TABLE ledger_totals ADD COLUMN extra_payments bigint NOT NULL DEFAULT 0;
DROP INDEX open_bounties;
CREATE INDEX open_bounties ON ledger_totals (deployment_id)
WHERE dimension = 'bounty' AND (submissions - payments + extra_payments - rejected <> 0 OR pending > 0);

-- Both are null for a dataset's first payment to its own contributor.
ALTER TABLE ledger_changes ADD COLUMN recipient text;
ALTER TABLE ledger_changes ADD COLUMN payment_ordinal integer;

-- The highest final block on which several endpoints agreed.
ALTER TABLE ledger_deployments ADD COLUMN agreed_block bigint
    CONSTRAINT agreed_is_final CHECK (agreed_block IS NULL OR agreed_block <= final_block);

-- Finds the messages that wait for a webhook, also those that a cursor has jumped over.
CREATE INDEX kept_messages ON ledger_changes (deployment_id, position) WHERE snapshot IS NOT NULL;

ALTER TABLE ledger_findings ADD COLUMN waived boolean NOT NULL DEFAULT false;

-- Replacing a view keeps its grants, and the views that users have built on it. New columns must come last.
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
       CASE substr(s.checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS lineage_check,
       CASE substr(s.checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS finality_check,
       CASE substr(s.checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS receipt_check,
       CASE substr(s.checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS inclusion_check,
       CASE substr(s.checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS state_check,
       CASE substr(s.checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS transfer_check,
       CASE substr(s.checks, 8, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS artifact_check,
       concat_ws(',',
           CASE WHEN substr(s.checks, 1, 1) = 's' THEN 'lineage' END,
           CASE WHEN substr(s.checks, 2, 1) = 's' THEN 'finality' END,
           CASE WHEN substr(s.checks, 3, 1) = 's' THEN 'receipt' END,
           CASE WHEN substr(s.checks, 4, 1) = 's' THEN 'inclusion' END,
           CASE WHEN substr(s.checks, 5, 1) = 's' THEN 'state' END,
           CASE WHEN substr(s.checks, 6, 1) = 's' THEN 'transfer' END,
           CASE WHEN substr(s.checks, 7, 1) = 's' THEN 'amount' END,
           CASE WHEN substr(s.checks, 8, 1) = 's' THEN 'artifact' END) AS skipped_checks,
       CASE substr(s.checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS amount_check,
       s.waivers::json AS waivers,
       CASE WHEN s.amount IS NOT NULL THEN coalesce(s.recipient, s.contributor) END AS recipient,
       -- The finality check fails where a violation has revoked the block.
       CASE WHEN substr(s.checks, 2, 1) = 'f' THEN NULL
            WHEN s.payment_block <= d.agreed_block THEN 'endpoints'
            WHEN s.payment_block <= d.final_block THEN 'node' END AS attested_by
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;

CREATE OR REPLACE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';

CREATE OR REPLACE VIEW findings AS
SELECT d.chain_id, d.registry, f.id, f.kind,
       f.dataset_id AS dataset_id,
       f.detail, f.evidence::json AS evidence, f.proven,
       to_timestamp(f.opened_at / 1000000) AS opened_at,
       to_timestamp(f.resolved_at / 1000000) AS resolved_at,
       to_timestamp(f.acknowledged_at / 1000000) AS acknowledged_at,
       f.acknowledged_by, f.note, f.waived
FROM ledger_findings f
JOIN ledger_deployments d ON d.id = f.deployment_id;
