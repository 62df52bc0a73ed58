-- What the registries of real teams need: upgrades, fees, tokens and neighbours.

-- +goose Up
-- Paid datasets that wait to be compared with those of other deployments.
CREATE TABLE ledger_due_comparisons (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id)
);
INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
SELECT deployment_id, dataset_id FROM ledger_datasets
WHERE amount IS NOT NULL AND (SELECT count(*) FROM ledger_deployments) > 1;
