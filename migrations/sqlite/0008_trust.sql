-- Proofs of submissions, and the certificates of validators.

-- +goose Up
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
