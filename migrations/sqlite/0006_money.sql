-- The registry's money. Transfers, examined blocks and balances are facts about final blocks, and the rest is derived from them.

-- +goose Up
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
