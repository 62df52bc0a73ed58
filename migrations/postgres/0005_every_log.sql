-- Every log of the registry, with its bytes. A log that is none of the settlement events has the kind 'other'.

-- +goose Up
-- topics holds 32 bytes for each. It and data are null for a log of format 1, until a node has served it again.
-- name and fields, which is JSON, follow from the ABI. They are null for a log that is no event of it.
ALTER TABLE ledger_events ADD COLUMN topics bytea;
ALTER TABLE ledger_events ADD COLUMN data bytea;
ALTER TABLE ledger_events ADD COLUMN name text COLLATE "C";
ALTER TABLE ledger_events ADD COLUMN fields text;

-- Both ask for a name, so that no planner takes them for a query that has a better index.
CREATE INDEX events_by_name ON ledger_events (deployment_id, name, block_number) WHERE name IS NOT NULL;
CREATE INDEX events_by_bounty ON ledger_events (deployment_id, bounty_id, block_number) WHERE bounty_id IS NOT NULL AND name IS NOT NULL;

-- Format 1 took only the settlement events from a block's receipts, so their proof rules out no other log.
ALTER TABLE ledger_read_blocks ADD COLUMN kept_every_log boolean NOT NULL DEFAULT false;

CREATE VIEW events AS
SELECT d.chain_id, d.registry, e.name,
       e.fields::json AS fields,
       e.dataset_id,
       e.bounty_id,
       e.block_number,
       '0x' || encode(e.block_hash, 'hex') AS block_hash,
       '0x' || encode(e.tx_hash, 'hex') AS tx_hash,
       e.tx_index, e.log_index,
       to_timestamp(e.block_time) AS time,
       e.block_number <= coalesce(d.final_block, -1)
           AND (d.violation IS NULL OR e.block_number < (d.violation::json ->> 'first_suspect')::bigint) AS final,
       CASE WHEN length(e.topics) > 0 THEN '0x' || encode(substr(e.topics, 1, 32), 'hex') END AS topic0,
       CASE WHEN length(e.topics) > 32 THEN '0x' || encode(substr(e.topics, 33, 32), 'hex') END AS topic1,
       CASE WHEN length(e.topics) > 64 THEN '0x' || encode(substr(e.topics, 65, 32), 'hex') END AS topic2,
       CASE WHEN length(e.topics) > 96 THEN '0x' || encode(substr(e.topics, 97, 32), 'hex') END AS topic3,
       CASE WHEN e.topics IS NOT NULL THEN '0x' || encode(e.data, 'hex') END AS data
FROM ledger_events e
JOIN ledger_deployments d ON d.id = e.deployment_id
WHERE e.standing = 'canonical';
