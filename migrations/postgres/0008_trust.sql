-- Proofs of submissions, and the certificates of validators.

-- +goose Up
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
