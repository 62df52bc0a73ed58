-- From format 1 to a ledger of every payment, log and movement. It is one transaction, so a failure leaves format 1 as it was.
-- New columns of derived rows are filled after this, as the ledger is decided again under the present rules.

-- +goose Up

-- ==== Checks, waivers, and every payment in the totals ====

-- SQLite cannot change a constraint, so the table is made anew. Renaming one would rewrite the views that users have on it.
CREATE TABLE format1_datasets AS SELECT * FROM ledger_datasets;
DROP TABLE ledger_datasets;

-- Each check has a column: pending, pass, fail or skipped. The amount is skipped until it is decided.
-- Work that is open has either a priority, for a first try, or a due time, which is 0 for at once.
-- A paid dataset's download goes first, so it has 2^62 added to its priority.
-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
-- payable is null unless a dataset is pending. paid_elsewhere marks an unpaid one whose artifact another deployment has paid for.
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
    artifact_kind         text CONSTRAINT known_artifact_kind CHECK (artifact_kind IN ('file', 'manifest')),
    artifact_size         integer,
    artifact_shards       integer,
    payable               text CONSTRAINT known_payable CHECK (payable IN ('yes', 'no', 'unknown')),
    paid_elsewhere        integer NOT NULL DEFAULT 0,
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
    CASE WHEN artifact_due < 0 THEN -1 - artifact_due + CASE WHEN amount IS NULL THEN 0 ELSE 4611686018427387904 END END,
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
CREATE INDEX paid_artifact_work ON ledger_datasets (deployment_id, artifact_due)
WHERE artifact_due IS NOT NULL AND amount IS NOT NULL AND status <> 'final';
CREATE INDEX datasets_by_payable ON ledger_datasets (deployment_id, payable, dataset_id) WHERE payable IS NOT NULL;
CREATE INDEX datasets_paid_elsewhere ON ledger_datasets (deployment_id, dataset_id) WHERE paid_elsewhere;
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
ALTER TABLE ledger_totals ADD COLUMN payable integer NOT NULL DEFAULT 0;
ALTER TABLE ledger_totals ADD COLUMN unpayable integer NOT NULL DEFAULT 0;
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

-- ==== Evidence ====

-- A body is CBOR, or JSON if format 1 wrote it.
CREATE TABLE format1_evidence AS SELECT * FROM ledger_evidence;
DROP TABLE ledger_evidence;
CREATE TABLE ledger_evidence (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    number        integer NOT NULL,
    kind          text NOT NULL,
    fingerprint   blob NOT NULL,
    block_number  integer,
    void          integer NOT NULL,
    body          blob NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, number)
) STRICT;
INSERT INTO ledger_evidence
SELECT deployment_id, dataset_id, number, kind, fingerprint, block_number, void, CAST(body AS blob) FROM format1_evidence;
DROP TABLE format1_evidence;

-- ==== Every log of the registry ====

-- A log that is none of the settlement events has the kind 'other'.
-- topics holds 32 bytes for each. It and data are null for a log of format 1, until a node has served it again.
-- name and fields, which is JSON, follow from the ABI. They are null for a log that is no event of it.
-- A standard log is a submission or a payment as the reference ABI has it. Its topics and fields are null, since its other
-- columns give them, and so is a submission's data. Its ids are below 2^63, and an Arweave id has 43 plain characters.
ALTER TABLE ledger_events ADD COLUMN topics blob;
ALTER TABLE ledger_events ADD COLUMN data blob;
ALTER TABLE ledger_events ADD COLUMN name text;
ALTER TABLE ledger_events ADD COLUMN fields text;
ALTER TABLE ledger_events ADD COLUMN standard integer NOT NULL DEFAULT 0;

-- Both ask for a name, so that no planner takes them for a query that has a better index.
CREATE INDEX events_by_name ON ledger_events (deployment_id, name, block_number) WHERE name IS NOT NULL;
CREATE INDEX events_by_bounty ON ledger_events (deployment_id, bounty_id, block_number) WHERE bounty_id IS NOT NULL AND name IS NOT NULL;

-- Format 1 took only the settlement events from a block's receipts, so their proof rules out no other log.
ALTER TABLE ledger_read_blocks ADD COLUMN kept_every_log integer NOT NULL DEFAULT 0;

CREATE VIEW events AS
SELECT d.chain_id, d.registry, e.name,
       CAST(CASE WHEN NOT e.standard THEN e.fields
                 WHEN e.kind = 'paid' THEN
                     json_object('datasetId', substr(e.dataset_id, 4), 'contributor', '0x' || lower(hex(e.account)), 'amount', e.amount)
                 ELSE json_object('datasetId', substr(e.dataset_id, 4), 'bountyId', substr(e.bounty_id, 4),
                     'dataSha256', '0x' || lower(hex(e.data_sha256)), 'arweaveTxId', CAST(e.arweave_tx_id AS text),
                     'contributor', '0x' || lower(hex(e.account)))
            END AS text) AS fields,
       CAST(substr(e.dataset_id, 4) AS text) AS dataset_id,
       CAST(substr(e.bounty_id, 4) AS text) AS bounty_id,
       e.block_number,
       '0x' || lower(hex(e.block_hash)) AS block_hash,
       '0x' || lower(hex(e.tx_hash)) AS tx_hash,
       e.tx_index, e.log_index,
       strftime('%Y-%m-%dT%H:%M:%SZ', e.block_time, 'unixepoch') AS time,
       e.block_number <= coalesce(d.final_block, -1)
           AND (d.violation IS NULL OR e.block_number < d.violation ->> 'first_suspect') AS final,
       '0x' || CASE WHEN length(e.topics) > 0 THEN lower(hex(substr(e.topics, 1, 32)))
                    WHEN e.standard AND e.kind = 'paid' THEN '9f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848'
                    WHEN e.standard THEN 'b025692e38d47b374266d1d829746d7f5f4cde0fc90146114762437a0c12c686' END AS topic0,
       '0x' || CASE WHEN length(e.topics) > 32 THEN lower(hex(substr(e.topics, 33, 32)))
                    WHEN e.standard THEN printf('%064x', substr(e.dataset_id, 4)) END AS topic1,
       '0x' || CASE WHEN length(e.topics) > 64 THEN lower(hex(substr(e.topics, 65, 32)))
                    WHEN e.standard AND e.kind = 'paid' THEN hex(zeroblob(12)) || lower(hex(e.account))
                    WHEN e.standard THEN printf('%064x', substr(e.bounty_id, 4)) END AS topic2,
       '0x' || CASE WHEN length(e.topics) > 96 THEN lower(hex(substr(e.topics, 97, 32)))
                    WHEN e.standard AND e.kind = 'submitted' THEN hex(zeroblob(12)) || lower(hex(e.account)) END AS topic3,
       '0x' || CASE WHEN e.standard AND e.kind = 'submitted' THEN lower(hex(e.data_sha256)) ||
                        printf('%064x%064x', 64, 43) || lower(hex(e.arweave_tx_id)) || hex(zeroblob(21))
                    WHEN e.standard OR e.topics IS NOT NULL THEN lower(hex(e.data)) END AS data
FROM ledger_events e
JOIN ledger_deployments d ON d.id = e.deployment_id
WHERE e.standing = 'canonical';

-- ==== The registry's money ====

-- Transfers, examined blocks and balances are facts about final blocks, and the rest is derived from them.

-- The movements of all blocks below this one are booked. It falls when a fact below it changes.
ALTER TABLE ledger_deployments ADD COLUMN booked_to integer NOT NULL DEFAULT 0;

CREATE TABLE ledger_transfers (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    tx_index      integer NOT NULL,
    log_index     integer NOT NULL,
    block_time    integer NOT NULL,
    tx_hash       blob NOT NULL,
    sender        blob NOT NULL,
    recipient     blob NOT NULL,
    amount        text NOT NULL,
    PRIMARY KEY (deployment_id, block_number, tx_index, log_index)
) STRICT;

-- Blocks whose transfers are all there are, since they come from the block's receipts or its trace.
CREATE TABLE ledger_examined_blocks (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    source        text NOT NULL,
    -- Set for a trace that tells of more than payments.
    needs_review  integer NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT;
CREATE INDEX traces_to_review ON ledger_examined_blocks (deployment_id, block_number) WHERE needs_review;

-- Booked blocks that are still to be examined.
CREATE TABLE ledger_doubtful_blocks (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT;

-- The registry's balance at the end of a block. Only the newest are kept, and those that bound an unplaced movement.
CREATE TABLE ledger_balances (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    block_time    integer NOT NULL,
    balance       text NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT;

-- number rises with the block and its time. The total_ and bounty_ columns are running sums, this movement included.
CREATE TABLE ledger_movements (
    deployment_id     integer NOT NULL,
    number            integer NOT NULL,
    id                text NOT NULL,
    kind              text NOT NULL,
    direction         text NOT NULL,
    source            text NOT NULL,
    amount            text NOT NULL,
    balance           text NOT NULL,
    counterparty      blob,
    bounty_id         text,
    dataset_id        text,
    tx_hash           blob,
    first_block       integer NOT NULL,
    first_time        integer NOT NULL,
    block_number      integer NOT NULL,
    block_time        integer NOT NULL,
    total_funding     text NOT NULL,
    total_payments    text NOT NULL,
    total_fees        text NOT NULL,
    total_refunds     text NOT NULL,
    total_withheld    text NOT NULL,
    total_unexplained text NOT NULL,
    total_unplaced    text NOT NULL,
    total_escrow      text NOT NULL,
    bounty_funding    text NOT NULL,
    bounty_payments   text NOT NULL,
    bounty_fees       text NOT NULL,
    bounty_refunds    text NOT NULL,
    PRIMARY KEY (deployment_id, number),
    CONSTRAINT only_unplaced_has_no_counterparty CHECK ((kind = 'unplaced') = (counterparty IS NULL))
) STRICT;
CREATE INDEX movements_by_block ON ledger_movements (deployment_id, block_number, number);
CREATE INDEX movements_by_time ON ledger_movements (deployment_id, block_time, number);
CREATE INDEX movements_by_bounty ON ledger_movements (deployment_id, bounty_id, number) WHERE bounty_id IS NOT NULL;
CREATE INDEX movements_by_dataset ON ledger_movements (deployment_id, dataset_id) WHERE dataset_id IS NOT NULL;
CREATE INDEX movements_by_kind ON ledger_movements (deployment_id, kind, number) WHERE kind <> 'payment';
CREATE INDEX movements_from_events ON ledger_movements (deployment_id, block_number) WHERE source = 'event';

-- A row for each bounty that a booked block or the contract's state has told of.
CREATE TABLE ledger_bounties (
    deployment_id   integer NOT NULL,
    bounty_id       text NOT NULL,
    -- Its account. escrow is null unless the books have seen all of its money.
    created_block   integer,
    created_sponsor blob,
    funding         text NOT NULL DEFAULT '0',
    payments        text NOT NULL DEFAULT '0',
    fees            text NOT NULL DEFAULT '0',
    refunds         text NOT NULL DEFAULT '0',
    escrow          text,
    -- Its terms in state at terms_block, where the ABI has them, and the sponsor that state gave first.
    terms_block     integer,
    sponsor         blob,
    reward          text,
    target_count    text,
    first_sponsor   blob,
    PRIMARY KEY (deployment_id, bounty_id)
) STRICT;
CREATE INDEX bounties_by_creation ON ledger_bounties (deployment_id, created_block);
CREATE INDEX bounties_by_last_reading ON ledger_bounties (deployment_id, coalesce(terms_block, -1));

-- A bounty's part of the funding of a transaction that names several.
CREATE TABLE ledger_bounty_shares (
    deployment_id integer NOT NULL,
    bounty_id     text NOT NULL,
    block_number  integer NOT NULL,
    amount        text NOT NULL
) STRICT;
CREATE INDEX shares_by_bounty ON ledger_bounty_shares (deployment_id, bounty_id);
CREATE INDEX shares_by_block ON ledger_bounty_shares (deployment_id, block_number);

CREATE VIEW movements AS
SELECT d.chain_id, d.registry, m.id, m.number, m.kind, m.direction, m.amount, m.balance,
       nullif('0x' || lower(hex(m.counterparty)), '0x') AS counterparty,
       CAST(substr(m.bounty_id, 4) AS text) AS bounty_id,
       CAST(substr(m.dataset_id, 4) AS text) AS dataset_id,
       m.first_block, m.block_number,
       strftime('%Y-%m-%dT%H:%M:%SZ', m.block_time, 'unixepoch') AS time,
       nullif('0x' || lower(hex(m.tx_hash)), '0x') AS tx_hash,
       m.source
FROM ledger_movements m
JOIN ledger_deployments d ON d.id = m.deployment_id
WHERE m.block_number < d.booked_to;

-- booked_through tells a reader how far the movements go, since a correction takes them back for a while.
DROP VIEW sync_status;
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
       strftime('%Y-%m-%dT%H:%M:%SZ', d.audited_at / 1000000, 'unixepoch') AS audited_at,
       nullif(d.booked_to, 0) - 1 AS booked_through
FROM ledger_deployments d
LEFT JOIN ledger_totals t ON t.deployment_id = d.id AND t.dimension = 'all';

-- Every bounty that has a creation, a dataset, money or terms in state. Its terms are state's, or else its first creation's.
CREATE VIEW bounty_escrow AS
SELECT d.chain_id, d.registry, CAST(substr(ids.bounty_id, 4) AS text) AS bounty_id,
       nullif('0x' || lower(hex(coalesce(b.sponsor, c.account))), '0x') AS sponsor,
       CAST(coalesce(b.reward, c.amount) AS text) AS reward,
       CAST(coalesce(b.target_count, c.target_count) AS text) AS target_count,
       CAST(coalesce(b.funding, '0') AS text) AS funding,
       CAST(coalesce(b.payments, '0') AS text) AS payments,
       CAST(coalesce(b.fees, '0') AS text) AS fees,
       CAST(coalesce(b.refunds, '0') AS text) AS refunds,
       b.escrow
FROM (
    SELECT deployment_id, bounty_id FROM ledger_events WHERE kind = 'bounty_created' AND standing = 'canonical'
    UNION
    SELECT deployment_id, key FROM ledger_totals WHERE dimension = 'bounty'
    UNION
    SELECT deployment_id, bounty_id FROM ledger_bounties
    WHERE funding <> '0' OR payments <> '0' OR refunds <> '0' OR sponsor IS NOT NULL OR reward IS NOT NULL
) ids
JOIN ledger_deployments d ON d.id = ids.deployment_id
LEFT JOIN ledger_bounties b ON b.deployment_id = ids.deployment_id AND b.bounty_id = ids.bounty_id
LEFT JOIN ledger_events c ON c.rowid = (
    SELECT rowid FROM ledger_events INDEXED BY bounty_events
    WHERE deployment_id = ids.deployment_id AND kind = 'bounty_created' AND bounty_id = ids.bounty_id AND standing = 'canonical'
    ORDER BY block_number, tx_index, log_index LIMIT 1
);

DROP VIEW bounty_totals;
CREATE VIEW bounty_totals AS
SELECT e.chain_id, e.registry, e.bounty_id, e.sponsor, e.reward, e.target_count,
       coalesce(t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected, 0) AS datasets,
       coalesce(t.payments, 0) AS payments,
       coalesce(t.pending, 0) AS pending,
       coalesce(t.confirming, 0) AS confirming,
       coalesce(t.verifying, 0) AS verifying,
       coalesce(t.final, 0) AS final,
       coalesce(t.disputed, 0) AS disputed,
       coalesce(t.rejected, 0) AS rejected,
       CAST(coalesce(t.final_amount, '0') AS text) AS final_amount,
       CAST(coalesce(t.unresolved_amount, '0') AS text) AS unresolved_amount,
       CAST(coalesce(t.disputed_amount, '0') AS text) AS disputed_amount,
       e.escrow
FROM bounty_escrow e
JOIN ledger_deployments d ON d.chain_id = e.chain_id AND d.registry = e.registry
LEFT JOIN ledger_totals t
       ON t.deployment_id = d.id AND t.dimension = 'bounty'
      AND t.key = printf('%02d:%s', length(e.bounty_id), e.bounty_id);

-- ==== Upgrades, fees, tokens and neighbours ====

-- Datasets that wait to be compared with those of other deployments.
CREATE TABLE ledger_due_comparisons (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
) WITHOUT ROWID;
INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
SELECT deployment_id, dataset_id FROM ledger_datasets WHERE (SELECT count(*) FROM ledger_deployments) > 1;

-- What each registry pays in. token is null for the chain's own coin. An amount times base_unit is in whole ones.
CREATE VIEW currencies AS
SELECT chain_id, registry, json_extract(currency, '$.token') AS token, json_extract(currency, '$.symbol') AS symbol,
       CAST(json_extract(currency, '$.decimals') AS integer) AS decimals,
       CAST('1e-' || json_extract(currency, '$.decimals') AS real) AS base_unit
FROM (SELECT chain_id, registry, json_extract(settings, '$.rules.currency') AS currency FROM ledger_deployments) AS d;

-- The rewards that state has given for a bounty, other than the one that it was created with, and where each was first seen.
CREATE TABLE ledger_rewards (
    deployment_id integer NOT NULL,
    bounty_id     text NOT NULL,
    reward        text NOT NULL,
    block_number  integer NOT NULL,
    PRIMARY KEY (deployment_id, bounty_id, reward)
) STRICT;

-- A bounty's reward at the end and at the start of a block in which it paid.
CREATE TABLE ledger_block_rewards (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    bounty_id     text NOT NULL,
    at_end        text NOT NULL,
    at_start      text NOT NULL,
    PRIMARY KEY (deployment_id, block_number, bounty_id)
) STRICT;

-- The audit looks among these for events that an upgrade has changed.
CREATE INDEX other_events ON ledger_events (deployment_id, block_number, log_index) WHERE kind = 'other';

-- ==== Proofs of submissions, and validators' certificates ====

-- The blocks that hold a paid dataset's submission, until their receipts are proved and kept in ledger_read_blocks.
-- tried is set once no endpoint has served them.
CREATE TABLE ledger_wanted_proofs (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    tried         integer NOT NULL DEFAULT 0,
    PRIMARY KEY (deployment_id, block_number)
) STRICT, WITHOUT ROWID;
CREATE INDEX untried_proofs ON ledger_wanted_proofs (deployment_id, block_number) WHERE NOT tried;
INSERT INTO ledger_wanted_proofs (deployment_id, block_number)
SELECT DISTINCT deployment_id, submission_block FROM ledger_datasets WHERE submission_block IS NOT NULL AND payment_block IS NOT NULL;

-- Certificates of Arc's validators, in RLP. Each has verified under the set that is trusted for its height.
-- block_hash is the signed one, which the ledger's logs may contradict.
CREATE TABLE ledger_certificates (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    block_hash    blob NOT NULL,
    certificate   blob NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT;

-- The blocks in which the validator set changed. events is JSON, and proof ties them to the certified hash.
CREATE TABLE ledger_validator_changes (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    certificate   blob NOT NULL,
    events        text NOT NULL,
    proof         blob NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT;

-- ==== Downloads in slices ====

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

-- ==== The views of datasets and findings ====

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
