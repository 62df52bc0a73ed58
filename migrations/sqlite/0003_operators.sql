-- Operators and their calls. The PostgreSQL file of the same name says what the columns mean.

-- +goose Up
CREATE TABLE ledger_operators (
    name       text PRIMARY KEY,
    budget_day integer NOT NULL DEFAULT 0,
    spent      integer NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE ledger_operator_keys (
    address     blob PRIMARY KEY,
    operator    text NOT NULL REFERENCES ledger_operators,
    enrolled_at integer NOT NULL,
    revoked_at  integer
) STRICT;

CREATE TABLE ledger_call_receipts (
    address       blob NOT NULL REFERENCES ledger_operator_keys,
    nonce         blob NOT NULL,
    operator      text NOT NULL,
    call_id       blob,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    action        text NOT NULL,
    params_sha256 blob NOT NULL,
    decided_at    integer NOT NULL,
    expires_at    integer NOT NULL,
    answer        text NOT NULL,
    CONSTRAINT one_receipt_for_each_signing PRIMARY KEY (address, nonce),
    CONSTRAINT one_receipt_for_each_call UNIQUE (operator, call_id)
) STRICT;
CREATE INDEX call_receipts_by_expiry ON ledger_call_receipts (operator, expires_at);

CREATE TABLE ledger_call_audit (
    id            integer PRIMARY KEY,
    address       blob NOT NULL REFERENCES ledger_operator_keys,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    call_id       blob,
    action        text NOT NULL,
    outcome       text NOT NULL,
    accepted      integer NOT NULL,
    attempts      integer NOT NULL DEFAULT 1,
    decided_at    integer NOT NULL
) STRICT;
CREATE INDEX refused_calls_by_key ON ledger_call_audit (address, decided_at) WHERE NOT accepted;
