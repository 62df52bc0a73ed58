-- The registry's money. Transfers, examined blocks and balances are facts about final blocks, and the rest is derived from them.

-- +goose Up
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
