-- A column for each check, the amount among them, waivers, and every payment in the totals.
-- The values are filled in after this, as the ledger is decided again under the present rules.

-- +goose Up
-- SQLite cannot change a constraint, so the table is made anew. Renaming one would rewrite the views that users have on it.
CREATE TABLE format1_datasets AS SELECT * FROM ledger_datasets;
DROP TABLE ledger_datasets;

-- Each check has a column: pending, pass, fail or skipped. The amount is skipped until it is decided.
-- Work that is open has either a priority, for a first try, or a due time, which is 0 for at once.
-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
CREATE TABLE ledger_datasets (
    deployment_id         integer NOT NULL,
    dataset_id            text NOT NULL,
    bounty_id             text,
    contributor           text,
    data_sha256           blob,
    arweave_tx_id         text,
    amount                text,
    submission_block      integer,
    submission_block_hash blob,
    submission_tx_hash    blob,
    submission_log_index  integer,
    submission_time       integer,
    payment_block         integer,
    payment_block_hash    blob,
    payment_tx_hash       blob,
    payment_log_index     integer,
    payment_time          integer,
    events_tag            integer NOT NULL,
    artifact_tag          integer NOT NULL,
    status                text NOT NULL,
    reason                text NOT NULL,
    lineage_check         text NOT NULL,
    finality_check        text NOT NULL,
    receipt_check         text NOT NULL,
    inclusion_check       text NOT NULL,
    state_check           text NOT NULL,
    transfer_check        text NOT NULL,
    amount_check          text NOT NULL,
    artifact_check        text NOT NULL,
    archived              integer,
    status_at             integer NOT NULL,
    has_twin              integer NOT NULL,
    has_findings          integer NOT NULL,
    chain_priority        integer,
    chain_due             integer,
    chain_tries           integer NOT NULL,
    chain_again           integer NOT NULL,
    artifact_priority     integer,
    artifact_due          integer,
    artifact_tries        integer NOT NULL,
    artifact_again        integer NOT NULL,
    recipient             text,
    has_extra_payments    integer NOT NULL DEFAULT 0,
    waivers               text,
    PRIMARY KEY (deployment_id, dataset_id),
    CONSTRAINT final_has_no_open_check CHECK (status <> 'final' OR (amount IS NOT NULL
        AND lineage_check IN ('pass', 'skipped')
        AND finality_check IN ('pass', 'skipped')
        AND receipt_check IN ('pass', 'skipped')
        AND inclusion_check IN ('pass', 'skipped')
        AND state_check IN ('pass', 'skipped')
        AND transfer_check IN ('pass', 'skipped')
        AND amount_check IN ('pass', 'skipped')
        AND artifact_check IN ('pass', 'skipped')))
) STRICT;
INSERT INTO ledger_datasets (
    deployment_id, dataset_id, bounty_id, contributor, data_sha256, arweave_tx_id, amount, submission_block,
    submission_block_hash, submission_tx_hash, submission_log_index, submission_time, payment_block, payment_block_hash,
    payment_tx_hash, payment_log_index, payment_time, events_tag, artifact_tag, status, reason, archived, status_at,
    has_twin, has_findings, chain_tries, chain_again, artifact_tries, artifact_again,
    lineage_check, finality_check, receipt_check, inclusion_check, state_check, transfer_check, amount_check, artifact_check,
    chain_priority, chain_due, artifact_priority, artifact_due)
SELECT
    deployment_id, dataset_id, bounty_id, contributor, data_sha256, arweave_tx_id, amount, submission_block,
    submission_block_hash, submission_tx_hash, submission_log_index, submission_time, payment_block, payment_block_hash,
    payment_tx_hash, payment_log_index, payment_time, events_tag, artifact_tag, status, reason, archived, status_at,
    has_twin, has_findings, chain_tries, chain_again, artifact_tries, artifact_again,
    CASE substr(checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE substr(checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE substr(checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE substr(checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE substr(checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE substr(checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    'skipped',
    CASE substr(checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END,
    CASE WHEN chain_due < 0 THEN -1 - chain_due END,
    CASE WHEN chain_due >= 0 THEN chain_due END,
    CASE WHEN artifact_due < 0 THEN -1 - artifact_due END,
    CASE WHEN artifact_due >= 0 THEN artifact_due END
FROM format1_datasets;
DROP TABLE format1_datasets;
CREATE INDEX datasets_by_status ON ledger_datasets (deployment_id, status, dataset_id);
CREATE INDEX datasets_by_bounty ON ledger_datasets (deployment_id, bounty_id, dataset_id);
CREATE INDEX datasets_by_contributor ON ledger_datasets (deployment_id, contributor, dataset_id);
CREATE INDEX unlogged_payments ON ledger_datasets (deployment_id) WHERE reason = 'payment_log_missing';
CREATE INDEX chain_work ON ledger_datasets (deployment_id, chain_due) WHERE chain_due IS NOT NULL;
CREATE INDEX artifact_work ON ledger_datasets (deployment_id, artifact_due) WHERE artifact_due IS NOT NULL;
CREATE INDEX chain_first_tries ON ledger_datasets (deployment_id, chain_priority) WHERE chain_priority IS NOT NULL;
CREATE INDEX artifact_first_tries ON ledger_datasets (deployment_id, artifact_priority) WHERE artifact_priority IS NOT NULL;
CREATE INDEX irregularly_paid_datasets ON ledger_datasets (deployment_id, dataset_id) WHERE recipient IS NOT NULL OR has_extra_payments;
-- The status is compared as text made from it, which no other index serves.
CREATE INDEX paid_rejections ON ledger_datasets (deployment_id, dataset_id) WHERE status || '' = 'rejected' AND payment_time IS NOT NULL;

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
