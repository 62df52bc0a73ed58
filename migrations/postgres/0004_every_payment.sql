-- A column for each check, the amount among them, waivers, and every payment in the totals.
-- The values are filled in after this, as the ledger is decided again under the present rules.

-- +goose Up
-- Each check has a column: pending, pass, fail or skipped. The amount is skipped until it is decided.
-- Work that is open has either a priority, for a first try, or a due time, which is 0 for at once.
-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
ALTER TABLE ledger_datasets
    ADD COLUMN lineage_check text,
    ADD COLUMN finality_check text,
    ADD COLUMN receipt_check text,
    ADD COLUMN inclusion_check text,
    ADD COLUMN state_check text,
    ADD COLUMN transfer_check text,
    ADD COLUMN amount_check text,
    ADD COLUMN artifact_check text,
    ADD COLUMN chain_priority bigint,
    ADD COLUMN artifact_priority bigint,
    ADD COLUMN recipient text COLLATE "C",
    ADD COLUMN has_extra_payments boolean NOT NULL DEFAULT false,
    ADD COLUMN waivers text;
UPDATE ledger_datasets SET
    lineage_check = CASE substr(checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    finality_check = CASE substr(checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    receipt_check = CASE substr(checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    inclusion_check = CASE substr(checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    state_check = CASE substr(checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    transfer_check = CASE substr(checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    amount_check = 'skipped',
    artifact_check = CASE substr(checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    chain_priority = CASE WHEN chain_due < 0 THEN -1 - chain_due END,
    chain_due = CASE WHEN chain_due >= 0 THEN chain_due END,
    artifact_priority = CASE WHEN artifact_due < 0 THEN -1 - artifact_due END,
    artifact_due = CASE WHEN artifact_due >= 0 THEN artifact_due END;
ALTER TABLE ledger_datasets
    ALTER lineage_check SET NOT NULL,
    ALTER finality_check SET NOT NULL,
    ALTER receipt_check SET NOT NULL,
    ALTER inclusion_check SET NOT NULL,
    ALTER state_check SET NOT NULL,
    ALTER transfer_check SET NOT NULL,
    ALTER amount_check SET NOT NULL,
    ALTER artifact_check SET NOT NULL,
    DROP CONSTRAINT final_has_no_open_check,
    ADD CONSTRAINT final_has_no_open_check CHECK (status <> 'final' OR (amount IS NOT NULL
        AND lineage_check IN ('pass', 'skipped')
        AND finality_check IN ('pass', 'skipped')
        AND receipt_check IN ('pass', 'skipped')
        AND inclusion_check IN ('pass', 'skipped')
        AND state_check IN ('pass', 'skipped')
        AND transfer_check IN ('pass', 'skipped')
        AND amount_check IN ('pass', 'skipped')
        AND artifact_check IN ('pass', 'skipped')));
CREATE INDEX chain_first_tries ON ledger_datasets (deployment_id, chain_priority) WHERE chain_priority IS NOT NULL;
CREATE INDEX artifact_first_tries ON ledger_datasets (deployment_id, artifact_priority) WHERE artifact_priority IS NOT NULL;
CREATE INDEX irregularly_paid_datasets ON ledger_datasets (deployment_id, dataset_id) WHERE recipient IS NOT NULL OR has_extra_payments;
-- The status is compared as text made from it, which no other index serves.
CREATE INDEX paid_rejections ON ledger_datasets (deployment_id, dataset_id) WHERE status || '' = 'rejected' AND payment_time IS NOT NULL;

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

-- No view reads it any more.
ALTER TABLE ledger_datasets DROP COLUMN checks;
