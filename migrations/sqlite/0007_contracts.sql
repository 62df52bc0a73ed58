-- What the registries of real teams need: upgrades, fees, tokens and neighbours.

-- +goose Up
-- Paid datasets that wait to be compared with those of other deployments.
CREATE TABLE ledger_due_comparisons (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
) WITHOUT ROWID;
INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
SELECT deployment_id, dataset_id FROM ledger_datasets
WHERE amount IS NOT NULL AND (SELECT count(*) FROM ledger_deployments) > 1;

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
