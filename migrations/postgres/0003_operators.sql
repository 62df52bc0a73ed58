-- Operators belong to the database, not to one deployment. Times are Unix microseconds by the database's clock.

-- +goose Up
-- Calls and revocations lock the operator's row. spent counts the calls of budget_day, a UTC day since 1970.
CREATE TABLE ledger_operators (
    name       text COLLATE "C" PRIMARY KEY,
    budget_day bigint NOT NULL DEFAULT 0,
    spent      bigint NOT NULL DEFAULT 0
);

CREATE TABLE ledger_operator_keys (
    address     bytea PRIMARY KEY,
    operator    text COLLATE "C" NOT NULL REFERENCES ledger_operators,
    enrolled_at bigint NOT NULL,
    revoked_at  bigint
);

-- A receipt answers a call's retries until it expires. It holds neither the params nor the signature.
CREATE TABLE ledger_call_receipts (
    address       bytea NOT NULL REFERENCES ledger_operator_keys,
    nonce         bytea NOT NULL,
    operator      text COLLATE "C" NOT NULL,
    call_id       bytea,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    action        text NOT NULL,
    params_sha256 bytea NOT NULL,
    decided_at    bigint NOT NULL,
    expires_at    bigint NOT NULL,
    answer        text NOT NULL,
    CONSTRAINT one_receipt_for_each_signing PRIMARY KEY (address, nonce),
    CONSTRAINT one_receipt_for_each_call UNIQUE (operator, call_id)
);
CREATE INDEX call_receipts_by_expiry ON ledger_call_receipts (operator, expires_at);

-- The audit outlives receipts. accepted is false for an attempt that was refused over a revoked key.
CREATE TABLE ledger_call_audit (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address       bytea NOT NULL REFERENCES ledger_operator_keys,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    call_id       bytea,
    action        text NOT NULL,
    outcome       text NOT NULL,
    accepted      boolean NOT NULL,
    attempts      bigint NOT NULL DEFAULT 1,
    decided_at    bigint NOT NULL
);
CREATE INDEX refused_calls_by_key ON ledger_call_audit (address, decided_at) WHERE NOT accepted;
