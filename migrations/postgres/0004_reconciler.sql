-- From format 1 to a ledger of every payment, log and movement. It is one transaction, so a failure leaves format 1 as it was.
-- New columns of derived rows are filled after this, as the ledger is decided again under the present rules.

-- +goose Up
-- A query locks a view and then its tables. With the views locked first, the outer before the inner,
-- it waits for this migration and cannot deadlock with it. These statements change nothing.
ALTER VIEW final_settlements ALTER chain_id DROP DEFAULT;
ALTER VIEW datasets ALTER chain_id DROP DEFAULT;
ALTER VIEW bounty_totals ALTER chain_id DROP DEFAULT;
ALTER VIEW contributor_totals ALTER chain_id DROP DEFAULT;
ALTER VIEW daily_totals ALTER chain_id DROP DEFAULT;
ALTER VIEW findings ALTER chain_id DROP DEFAULT;
ALTER VIEW sync_status ALTER chain_id DROP DEFAULT;

-- ==== Checks, waivers, and every payment in the totals ====

-- Each check has a column: pending, pass, fail or skipped. The amount is skipped until it is decided.
-- Work that is open has either a priority, for a first try, or a due time, which is 0 for at once.
-- A paid dataset's download goes first, so it has 2^62 added to its priority.
-- recipient is null where the first payment went to the contributor. waivers is JSON, or null for none.
-- payable is null unless a dataset is pending. paid_elsewhere marks an unpaid one whose artifact another deployment has paid for.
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
    ADD COLUMN waivers text,
    ADD COLUMN artifact_kind text CONSTRAINT known_artifact_kind CHECK (artifact_kind IN ('file', 'manifest')),
    ADD COLUMN artifact_size bigint,
    ADD COLUMN artifact_shards bigint,
    ADD COLUMN payable text CONSTRAINT known_payable CHECK (payable IN ('yes', 'no', 'unknown')),
    ADD COLUMN paid_elsewhere boolean NOT NULL DEFAULT false;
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
    artifact_priority = CASE WHEN artifact_due < 0 THEN -1 - artifact_due + CASE WHEN amount IS NULL THEN 0 ELSE 4611686018427387904 END END,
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
-- Verifying a backfill rewrites each row twice. A prompt vacuum lets the new versions take the place of the old.
ALTER TABLE ledger_datasets SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0);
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
ALTER TABLE ledger_totals ADD COLUMN payable bigint NOT NULL DEFAULT 0;
ALTER TABLE ledger_totals ADD COLUMN unpayable bigint NOT NULL DEFAULT 0;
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

-- ==== Evidence ====

-- A body is CBOR, or JSON if format 1 wrote it.
ALTER TABLE ledger_evidence ALTER body TYPE bytea USING convert_to(body, 'UTF8');

-- A block's proof stays in its row if that fits a page, which spares it a second table and index.
ALTER TABLE ledger_read_blocks SET (toast_tuple_target = 8160);

-- ==== Every log of the registry ====

-- A log that is none of the settlement events has the kind 'other'.
-- topics holds 32 bytes for each. It and data are null for a log of format 1, until a node has served it again.
-- name and fields, which is JSON, follow from the ABI. They are null for a log that is no event of it.
-- A standard log is a submission or a payment as the reference ABI has it. Its topics and fields are null, since its other
-- columns give them, and so is a submission's data. Its ids are below 2^63, and an Arweave id has 43 plain characters.
ALTER TABLE ledger_events ADD COLUMN topics bytea;
ALTER TABLE ledger_events ADD COLUMN data bytea;
ALTER TABLE ledger_events ADD COLUMN name text COLLATE "C";
ALTER TABLE ledger_events ADD COLUMN fields text;
ALTER TABLE ledger_events ADD COLUMN standard boolean NOT NULL DEFAULT false;

-- Both ask for a name, so that no planner takes them for a query that has a better index.
CREATE INDEX events_by_name ON ledger_events (deployment_id, name, block_number) WHERE name IS NOT NULL;
CREATE INDEX events_by_bounty ON ledger_events (deployment_id, bounty_id, block_number) WHERE bounty_id IS NOT NULL AND name IS NOT NULL;

-- Format 1 took only the settlement events from a block's receipts, so their proof rules out no other log.
ALTER TABLE ledger_read_blocks ADD COLUMN kept_every_log boolean NOT NULL DEFAULT false;

CREATE VIEW events AS
SELECT d.chain_id, d.registry, e.name,
       CAST(CASE WHEN NOT e.standard THEN e.fields
                 WHEN e.kind = 'paid' THEN
                     format('{"datasetId":"%s","contributor":"0x%s","amount":"%s"}', e.dataset_id, encode(e.account, 'hex'), e.amount)
                 ELSE format('{"datasetId":"%s","bountyId":"%s","dataSha256":"0x%s","arweaveTxId":"%s","contributor":"0x%s"}',
                     e.dataset_id, e.bounty_id, encode(e.data_sha256, 'hex'), encode(e.arweave_tx_id, 'escape'), encode(e.account, 'hex'))
            END AS json) AS fields,
       e.dataset_id,
       e.bounty_id,
       e.block_number,
       '0x' || encode(e.block_hash, 'hex') AS block_hash,
       '0x' || encode(e.tx_hash, 'hex') AS tx_hash,
       e.tx_index, e.log_index,
       to_timestamp(e.block_time) AS time,
       e.block_number <= coalesce(d.final_block, -1)
           AND (d.violation IS NULL OR e.block_number < (d.violation::json ->> 'first_suspect')::bigint) AS final,
       '0x' || CASE WHEN length(e.topics) > 0 THEN encode(substr(e.topics, 1, 32), 'hex')
                    WHEN e.standard AND e.kind = 'paid' THEN '9f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848'
                    WHEN e.standard THEN 'b025692e38d47b374266d1d829746d7f5f4cde0fc90146114762437a0c12c686' END AS topic0,
       '0x' || CASE WHEN length(e.topics) > 32 THEN encode(substr(e.topics, 33, 32), 'hex')
                    WHEN e.standard THEN lpad(to_hex(e.dataset_id::bigint), 64, '0') END AS topic1,
       '0x' || CASE WHEN length(e.topics) > 64 THEN encode(substr(e.topics, 65, 32), 'hex')
                    WHEN e.standard AND e.kind = 'paid' THEN lpad(encode(e.account, 'hex'), 64, '0')
                    WHEN e.standard THEN lpad(to_hex(e.bounty_id::bigint), 64, '0') END AS topic2,
       '0x' || CASE WHEN length(e.topics) > 96 THEN encode(substr(e.topics, 97, 32), 'hex')
                    WHEN e.standard AND e.kind = 'submitted' THEN lpad(encode(e.account, 'hex'), 64, '0') END AS topic3,
       '0x' || CASE WHEN e.standard AND e.kind = 'submitted' THEN encode(e.data_sha256, 'hex') ||
                        lpad('40', 64, '0') || lpad('2b', 64, '0') || rpad(encode(e.arweave_tx_id, 'hex'), 128, '0')
                    WHEN e.standard OR e.topics IS NOT NULL THEN encode(e.data, 'hex') END AS data
FROM ledger_events e
JOIN ledger_deployments d ON d.id = e.deployment_id
WHERE e.standing = 'canonical';

-- ==== The registry's money ====

-- Transfers, examined blocks and balances are facts about final blocks, and the rest is derived from them.

-- The movements of all blocks below this one are booked. It falls when a fact below it changes.
ALTER TABLE ledger_deployments ADD COLUMN booked_to bigint NOT NULL DEFAULT 0;

CREATE TABLE ledger_transfers (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    tx_index      bigint NOT NULL,
    log_index     bigint NOT NULL,
    block_time    bigint NOT NULL,
    tx_hash       bytea NOT NULL,
    sender        bytea NOT NULL,
    recipient     bytea NOT NULL,
    amount        numeric NOT NULL,
    PRIMARY KEY (deployment_id, block_number, tx_index, log_index)
);

-- Blocks whose transfers are all there are, since they come from the block's receipts or its trace.
CREATE TABLE ledger_examined_blocks (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    source        text NOT NULL,
    -- Set for a trace that tells of more than payments.
    needs_review  boolean NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);
CREATE INDEX traces_to_review ON ledger_examined_blocks (deployment_id, block_number) WHERE needs_review;

-- Booked blocks that are still to be examined.
CREATE TABLE ledger_doubtful_blocks (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);

-- The registry's balance at the end of a block. Only the newest are kept, and those that bound an unplaced movement.
CREATE TABLE ledger_balances (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    block_time    bigint NOT NULL,
    balance       numeric NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);

-- number rises with the block and its time. The total_ and bounty_ columns are running sums, this movement included.
CREATE TABLE ledger_movements (
    deployment_id     integer NOT NULL,
    number            bigint NOT NULL,
    id                text NOT NULL,
    kind              text NOT NULL,
    direction         text NOT NULL,
    source            text NOT NULL,
    amount            numeric NOT NULL,
    balance           numeric NOT NULL,
    counterparty      bytea,
    bounty_id         numeric,
    dataset_id        numeric,
    tx_hash           bytea,
    first_block       bigint NOT NULL,
    first_time        bigint NOT NULL,
    block_number      bigint NOT NULL,
    block_time        bigint NOT NULL,
    total_funding     numeric NOT NULL,
    total_payments    numeric NOT NULL,
    total_fees        numeric NOT NULL,
    total_refunds     numeric NOT NULL,
    total_withheld    numeric NOT NULL,
    total_unexplained numeric NOT NULL,
    total_unplaced    numeric NOT NULL,
    total_escrow      numeric NOT NULL,
    bounty_funding    numeric NOT NULL,
    bounty_payments   numeric NOT NULL,
    bounty_fees       numeric NOT NULL,
    bounty_refunds    numeric NOT NULL,
    PRIMARY KEY (deployment_id, number),
    CONSTRAINT only_unplaced_has_no_counterparty CHECK ((kind = 'unplaced') = (counterparty IS NULL))
);
CREATE INDEX movements_by_block ON ledger_movements (deployment_id, block_number, number);
CREATE INDEX movements_by_time ON ledger_movements (deployment_id, block_time, number);
CREATE INDEX movements_by_bounty ON ledger_movements (deployment_id, bounty_id, number) WHERE bounty_id IS NOT NULL;
CREATE INDEX movements_by_dataset ON ledger_movements (deployment_id, dataset_id) WHERE dataset_id IS NOT NULL;
CREATE INDEX movements_by_kind ON ledger_movements (deployment_id, kind, number) WHERE kind <> 'payment';
CREATE INDEX movements_from_events ON ledger_movements (deployment_id, block_number) WHERE source = 'event';

-- A row for each bounty that a booked block or the contract's state has told of.
CREATE TABLE ledger_bounties (
    deployment_id   integer NOT NULL,
    bounty_id       numeric NOT NULL,
    -- Its account. escrow is null unless the books have seen all of its money.
    created_block   bigint,
    created_sponsor bytea,
    funding         numeric NOT NULL DEFAULT '0',
    payments        numeric NOT NULL DEFAULT '0',
    fees            numeric NOT NULL DEFAULT '0',
    refunds         numeric NOT NULL DEFAULT '0',
    escrow          numeric,
    -- Its terms in state at terms_block, where the ABI has them, and the sponsor that state gave first.
    terms_block     bigint,
    sponsor         bytea,
    reward          numeric,
    target_count    numeric,
    first_sponsor   bytea,
    PRIMARY KEY (deployment_id, bounty_id)
);
CREATE INDEX bounties_by_creation ON ledger_bounties (deployment_id, created_block);
CREATE INDEX bounties_by_last_reading ON ledger_bounties (deployment_id, coalesce(terms_block, -1));

-- A bounty's part of the funding of a transaction that names several.
CREATE TABLE ledger_bounty_shares (
    deployment_id integer NOT NULL,
    bounty_id     numeric NOT NULL,
    block_number  bigint NOT NULL,
    amount        numeric NOT NULL
);
CREATE INDEX shares_by_bounty ON ledger_bounty_shares (deployment_id, bounty_id);
CREATE INDEX shares_by_block ON ledger_bounty_shares (deployment_id, block_number);

CREATE VIEW movements AS
SELECT d.chain_id, d.registry, m.id, m.number, m.kind, m.direction, m.amount, m.balance,
       '0x' || encode(m.counterparty, 'hex') AS counterparty,
       m.bounty_id,
       m.dataset_id,
       m.first_block, m.block_number,
       to_timestamp(m.block_time) AS time,
       '0x' || encode(m.tx_hash, 'hex') AS tx_hash,
       m.source
FROM ledger_movements m
JOIN ledger_deployments d ON d.id = m.deployment_id
WHERE m.block_number < d.booked_to;

-- booked_through tells a reader how far the movements go, since a correction takes them back for a while.
CREATE OR REPLACE VIEW sync_status AS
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
       to_timestamp(d.audited_at / 1000000) AS audited_at,
       nullif(d.booked_to, 0) - 1 AS booked_through
FROM ledger_deployments d
LEFT JOIN ledger_totals t ON t.deployment_id = d.id AND t.dimension = 'all';

-- Every bounty that has a creation, a dataset, money or terms in state. Its terms are state's, or else its first creation's.
CREATE VIEW bounty_escrow AS
SELECT d.chain_id, d.registry, ids.bounty_id,
       '0x' || encode(coalesce(b.sponsor, c.account), 'hex') AS sponsor,
       coalesce(b.reward, c.amount) AS reward,
       coalesce(b.target_count, c.target_count) AS target_count,
       coalesce(b.funding, 0) AS funding,
       coalesce(b.payments, 0) AS payments,
       coalesce(b.fees, 0) AS fees,
       coalesce(b.refunds, 0) AS refunds,
       b.escrow
FROM (
    SELECT deployment_id, bounty_id FROM ledger_events WHERE kind = 'bounty_created' AND standing = 'canonical'
    UNION
    SELECT deployment_id, CASE WHEN dimension = 'bounty' THEN split_part(key, ':', 2)::numeric END FROM ledger_totals WHERE dimension = 'bounty'
    UNION
    SELECT deployment_id, bounty_id FROM ledger_bounties
    WHERE funding <> 0 OR payments <> 0 OR refunds <> 0 OR sponsor IS NOT NULL OR reward IS NOT NULL
) ids
JOIN ledger_deployments d ON d.id = ids.deployment_id
LEFT JOIN ledger_bounties b ON b.deployment_id = ids.deployment_id AND b.bounty_id = ids.bounty_id
LEFT JOIN LATERAL (
    SELECT account, amount, target_count FROM ledger_events
    WHERE deployment_id = ids.deployment_id AND kind = 'bounty_created' AND bounty_id = ids.bounty_id AND standing = 'canonical'
    ORDER BY block_number, tx_index, log_index LIMIT 1
) c ON true;

-- Replacing the view keeps its grants, and the views that users have built on it.
CREATE OR REPLACE VIEW bounty_totals AS
SELECT e.chain_id, e.registry, e.bounty_id, e.sponsor, e.reward, e.target_count,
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
       e.escrow
FROM bounty_escrow e
JOIN ledger_deployments d ON d.chain_id = e.chain_id AND d.registry = e.registry
LEFT JOIN ledger_totals t
       ON t.deployment_id = d.id AND t.dimension = 'bounty'
      AND t.key = lpad(length(e.bounty_id::text)::text, 2, '0') || ':' || e.bounty_id::text;

-- ==== Upgrades, fees, tokens and neighbours ====

-- Datasets that wait to be compared with those of other deployments.
CREATE TABLE ledger_due_comparisons (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
);
INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
SELECT deployment_id, dataset_id FROM ledger_datasets WHERE (SELECT count(*) FROM ledger_deployments) > 1;

-- What each registry pays in. token is null for the chain's own coin. An amount times base_unit is in whole ones.
CREATE VIEW currencies AS
SELECT chain_id, registry, currency ->> 'token' AS token, currency ->> 'symbol' AS symbol,
       CAST(currency ->> 'decimals' AS integer) AS decimals,
       CAST('1e-' || (currency ->> 'decimals') AS numeric) AS base_unit
FROM (SELECT chain_id, registry, CAST(settings AS json) -> 'rules' -> 'currency' AS currency FROM ledger_deployments) AS d;

-- The rewards that state has given for a bounty, other than the one that it was created with, and where each was first seen.
CREATE TABLE ledger_rewards (
    deployment_id integer NOT NULL,
    bounty_id     numeric NOT NULL,
    reward        numeric NOT NULL,
    block_number  bigint NOT NULL,
    PRIMARY KEY (deployment_id, bounty_id, reward)
);

-- A bounty's reward at the end and at the start of a block in which it paid.
CREATE TABLE ledger_block_rewards (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    bounty_id     numeric NOT NULL,
    at_end        numeric NOT NULL,
    at_start      numeric NOT NULL,
    PRIMARY KEY (deployment_id, block_number, bounty_id)
);

-- The audit looks among these for events that an upgrade has changed.
CREATE INDEX other_events ON ledger_events (deployment_id, block_number, log_index) WHERE kind = 'other';

-- ==== Proofs of submissions, and validators' certificates ====

-- The blocks that hold a paid dataset's submission, until their receipts are proved and kept in ledger_read_blocks.
-- tried is set once no endpoint has served them.
CREATE TABLE ledger_wanted_proofs (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    tried         boolean NOT NULL DEFAULT false,
    PRIMARY KEY (deployment_id, block_number)
);
CREATE INDEX untried_proofs ON ledger_wanted_proofs (deployment_id, block_number) WHERE NOT tried;
INSERT INTO ledger_wanted_proofs (deployment_id, block_number)
SELECT DISTINCT deployment_id, submission_block FROM ledger_datasets WHERE submission_block IS NOT NULL AND payment_block IS NOT NULL;

-- Certificates of Arc's validators, in RLP. Each has verified under the set that is trusted for its height.
-- block_hash is the signed one, which the ledger's logs may contradict.
CREATE TABLE ledger_certificates (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    block_hash    bytea NOT NULL,
    certificate   bytea NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);

-- The blocks in which the validator set changed. events is JSON, and proof ties them to the certified hash.
CREATE TABLE ledger_validator_changes (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    certificate   bytea NOT NULL,
    events        text NOT NULL,
    proof         bytea NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);

-- ==== Downloads in slices ====

-- River now knows what is queued and running. The downloads of any lease are still due in ledger_datasets.
DROP TABLE ledger_leases;

-- How far a download has come. It is no evidence, and counts only while the dataset names the artifact with this fingerprint.
-- state is the verifier's. under_way is false between two attempts. doublings is how often its time limit has been doubled.
CREATE TABLE ledger_downloads (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    fingerprint   bytea NOT NULL,
    artifact_tag  bigint NOT NULL,
    under_way     boolean NOT NULL,
    crawling      boolean NOT NULL,
    doublings     integer NOT NULL,
    bytes         bigint NOT NULL,
    total_bytes   bigint,
    shards        integer NOT NULL,
    total_shards  integer NOT NULL,
    saved_at      bigint NOT NULL,
    state         bytea NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
);
CREATE INDEX downloads_under_way ON ledger_downloads (deployment_id) WHERE under_way;

-- A long manifest's text and its list of shards, while it is checked.
CREATE TABLE ledger_download_parts (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    sha256        bytea NOT NULL,
    data          bytea NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, sha256)
);

ALTER TABLE ledger_shards ADD COLUMN unproven boolean NOT NULL DEFAULT false;

-- ==== The views of datasets and findings ====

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
