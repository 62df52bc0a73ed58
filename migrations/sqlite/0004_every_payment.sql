-- The amount as a check of its own, waivers, and every payment in the totals.
-- The values are filled in after this, as the ledger is decided again under the present rules.

-- +goose Up
-- The amount's letter goes before the artifact's. It is skipped until it is decided.
UPDATE ledger_datasets SET checks = substr(checks, 1, 6) || 's' || substr(checks, 7);

-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
ALTER TABLE ledger_datasets ADD COLUMN recipient text;
ALTER TABLE ledger_datasets ADD COLUMN has_extra_payments integer NOT NULL DEFAULT 0;
ALTER TABLE ledger_datasets ADD COLUMN waivers text;
CREATE INDEX irregularly_paid_datasets ON ledger_datasets (deployment_id, dataset_id) WHERE recipient IS NOT NULL OR has_extra_payments;

-- A dataset's payments after its first, numbered from 1. Derived from its events, as its row is.
CREATE TABLE ledger_extra_payments (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    ordinal       integer NOT NULL,
    recipient     text NOT NULL,
    amount        text NOT NULL,
    payment_block integer NOT NULL,
    payment_time  integer NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, ordinal)
) STRICT;

-- payments includes extra_payments, which the contract's counters know nothing of.
ALTER TABLE ledger_totals ADD COLUMN extra_payments integer NOT NULL DEFAULT 0;
DROP INDEX open_bounties;
CREATE INDEX open_bounties ON ledger_totals (deployment_id)
WHERE dimension = 'bounty' AND (submissions - payments + extra_payments - rejected <> 0 OR pending > 0);

-- Both are null for a dataset's first payment to its own contributor.
ALTER TABLE ledger_changes ADD COLUMN recipient text;
ALTER TABLE ledger_changes ADD COLUMN payment_ordinal integer;

-- The highest final block on which several endpoints agreed.
ALTER TABLE ledger_deployments ADD COLUMN agreed_block integer
    CONSTRAINT agreed_is_final CHECK (agreed_block IS NULL OR agreed_block <= final_block);

-- Finds the messages that wait for a webhook, also those that a cursor has jumped over.
CREATE INDEX kept_messages ON ledger_changes (deployment_id, position) WHERE snapshot IS NOT NULL;

ALTER TABLE ledger_findings ADD COLUMN waived integer NOT NULL DEFAULT 0;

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
       CASE substr(s.checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS lineage_check,
       CASE substr(s.checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS finality_check,
       CASE substr(s.checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS receipt_check,
       CASE substr(s.checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS inclusion_check,
       CASE substr(s.checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS state_check,
       CASE substr(s.checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS transfer_check,
       CASE substr(s.checks, 8, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS artifact_check,
       rtrim(
           CASE WHEN substr(s.checks, 1, 1) = 's' THEN 'lineage,' ELSE '' END ||
           CASE WHEN substr(s.checks, 2, 1) = 's' THEN 'finality,' ELSE '' END ||
           CASE WHEN substr(s.checks, 3, 1) = 's' THEN 'receipt,' ELSE '' END ||
           CASE WHEN substr(s.checks, 4, 1) = 's' THEN 'inclusion,' ELSE '' END ||
           CASE WHEN substr(s.checks, 5, 1) = 's' THEN 'state,' ELSE '' END ||
           CASE WHEN substr(s.checks, 6, 1) = 's' THEN 'transfer,' ELSE '' END ||
           CASE WHEN substr(s.checks, 7, 1) = 's' THEN 'amount,' ELSE '' END ||
           CASE WHEN substr(s.checks, 8, 1) = 's' THEN 'artifact,' ELSE '' END, ',') AS skipped_checks,
       CASE substr(s.checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS amount_check,
       s.waivers AS waivers,
       CASE WHEN s.amount IS NOT NULL THEN coalesce(s.recipient, s.contributor) END AS recipient,
       -- The finality check fails where a violation has revoked the block.
       CASE WHEN substr(s.checks, 2, 1) = 'f' THEN NULL
            WHEN s.payment_block <= d.agreed_block THEN 'endpoints'
            WHEN s.payment_block <= d.final_block THEN 'node' END AS attested_by
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;

CREATE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';

DROP VIEW findings;

CREATE VIEW findings AS
SELECT d.chain_id, d.registry, f.id, f.kind,
       CAST(substr(f.dataset_id, 4) AS text) AS dataset_id,
       f.detail, f.evidence, f.proven,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.opened_at / 1000000, 'unixepoch') AS opened_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.resolved_at / 1000000, 'unixepoch') AS resolved_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.acknowledged_at / 1000000, 'unixepoch') AS acknowledged_at,
       f.acknowledged_by, f.note, f.waived
FROM ledger_findings f
JOIN ledger_deployments d ON d.id = f.deployment_id;
