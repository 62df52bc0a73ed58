-- Which pending datasets are ready to pay.

-- +goose Up

-- payable is null unless a dataset is pending, so a paid one costs the index nothing. It is filled, with the totals,
-- as the ledger is decided again under this release's rules.
ALTER TABLE ledger_datasets ADD COLUMN payable text CONSTRAINT known_payable CHECK (payable IN ('yes', 'no', 'unknown'));
CREATE INDEX datasets_by_payable ON ledger_datasets (deployment_id, payable, dataset_id) WHERE payable IS NOT NULL;
ALTER TABLE ledger_totals ADD COLUMN payable bigint NOT NULL DEFAULT 0;
ALTER TABLE ledger_totals ADD COLUMN unpayable bigint NOT NULL DEFAULT 0;

-- paid_elsewhere marks an unpaid dataset whose digest or Arweave id another deployment has paid for.
ALTER TABLE ledger_datasets ADD COLUMN paid_elsewhere boolean NOT NULL DEFAULT false;
CREATE INDEX datasets_paid_elsewhere ON ledger_datasets (deployment_id, dataset_id) WHERE paid_elsewhere;
INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
SELECT deployment_id, dataset_id FROM ledger_datasets
WHERE amount IS NULL AND (SELECT count(*) FROM ledger_deployments) > 1
ON CONFLICT DO NOTHING;
