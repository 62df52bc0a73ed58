-- The private tables. Block times are Unix seconds; our own times (*_at, *_due) are Unix microseconds.
-- A *_tag is the first 8 bytes of a hash: it keeps an index small, and readers compare the real value.
-- The large tables have no foreign keys, which would cost a look-up for every row of a backfill.

-- +goose Up
CREATE TABLE ledger_deployments (
    id               integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    chain_id         bigint NOT NULL,
    registry         text COLLATE "C" NOT NULL,
    scope            text NOT NULL,
    settings         text NOT NULL,
    abi              text NOT NULL,
    from_block       bigint NOT NULL,
    epoch            bigint NOT NULL DEFAULT 0,
    head_block       bigint,
    head_time        bigint,
    cursor_block     bigint,
    cursor_hash      bytea,
    final_block      bigint,
    final_hash       bytea,
    final_time       bigint,
    complete_through bigint,
    complete_time    bigint,
    violation        text,
    feed_position    bigint NOT NULL DEFAULT 0,
    last_finding     bigint NOT NULL DEFAULT 0,
    last_scan        bigint NOT NULL DEFAULT 0,
    reorgs           bigint NOT NULL DEFAULT 0,
    seconds_left     bigint NOT NULL DEFAULT 0,
    polled_at        bigint,
    progressed_at    bigint,
    audited_at       bigint,
    CONSTRAINT one_row_for_each_deployment UNIQUE (chain_id, registry),
    CONSTRAINT final_is_indexed CHECK (final_block IS NULL OR final_block <= cursor_block),
    CONSTRAINT complete_is_final CHECK (complete_through IS NULL OR complete_through <= final_block)
);

-- Small pieces of state that must outlive a process, as JSON.
CREATE TABLE ledger_bookmarks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    value         text NOT NULL,
    PRIMARY KEY (deployment_id, name)
);

CREATE TABLE ledger_scans (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    number        bigint NOT NULL,
    id            bytea NOT NULL,
    endpoint      text NOT NULL,
    PRIMARY KEY (deployment_id, number)
);

CREATE TABLE ledger_rescans (
    id            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    next_block    bigint NOT NULL,
    last_block    bigint NOT NULL
);

-- Every block above the final one, and some below it.
CREATE TABLE ledger_recent_blocks (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    block_hash    bytea NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
);

-- Final blocks whose receipts were read. proof is null where they were not proved.
CREATE TABLE ledger_read_blocks (
    deployment_id integer NOT NULL,
    block_number  bigint NOT NULL,
    block_hash    bytea NOT NULL,
    epoch         bigint NOT NULL,
    orphaned      boolean NOT NULL,
    proof         bytea,
    PRIMARY KEY (deployment_id, block_number, epoch, block_hash)
);
ALTER TABLE ledger_read_blocks ALTER proof SET STORAGE EXTERNAL;

CREATE TABLE ledger_events (
    deployment_id      integer NOT NULL,
    block_number       bigint NOT NULL,
    block_hash         bytea NOT NULL,
    tx_index           bigint NOT NULL,
    log_index          bigint NOT NULL,
    variant            integer NOT NULL,
    standing           text NOT NULL,
    kind               text NOT NULL,
    tx_hash            bytea NOT NULL,
    block_time         bigint NOT NULL,
    dataset_id         numeric,
    bounty_id          numeric,
    account            bytea,
    amount             numeric,
    target_count       numeric,
    data_sha256        bytea,
    arweave_tx_id      bytea,
    arweave_tx_id_hash bytea,
    tx_tag             bigint NOT NULL,
    digest_tag         bigint,
    arweave_tag        bigint,
    scan               bigint NOT NULL,
    seen_at            bigint NOT NULL,
    CONSTRAINT one_row_for_each_observation PRIMARY KEY (deployment_id, block_number, log_index, tx_index, block_hash, variant)
);
CREATE INDEX events_by_dataset ON ledger_events (deployment_id, dataset_id);
CREATE INDEX events_by_transaction ON ledger_events (tx_tag);
CREATE INDEX submissions_by_digest ON ledger_events (digest_tag) WHERE digest_tag IS NOT NULL;
CREATE INDEX submissions_by_arweave_id ON ledger_events (arweave_tag) WHERE arweave_tag IS NOT NULL;
CREATE INDEX bounty_events ON ledger_events (deployment_id, bounty_id) WHERE kind = 'bounty_created';
CREATE INDEX rival_events ON ledger_events (deployment_id) WHERE standing = 'conflicting';

-- block_number is that of the dataset's newest event, or of the audit: a rewind below it voids the evidence.
CREATE TABLE ledger_evidence (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    number        integer NOT NULL,
    kind          text NOT NULL,
    fingerprint   bytea NOT NULL,
    block_number  bigint,
    void          boolean NOT NULL,
    body          text NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, number)
);

CREATE TABLE ledger_shards (
    deployment_id integer NOT NULL,
    dataset_id    numeric NOT NULL,
    fingerprint   bytea NOT NULL,
    shard         integer NOT NULL,
    size          bigint NOT NULL,
    archived      boolean NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, fingerprint, shard)
);

-- Derived from events and evidence. checks has a letter for each check: w(aiting), p(ass), f(ail), s(kipped).
-- A due time below zero is a first try: minus its block number, so that the newest goes first.
CREATE TABLE ledger_datasets (
    deployment_id         integer NOT NULL,
    dataset_id            numeric NOT NULL,
    bounty_id             numeric,
    contributor           text COLLATE "C",
    data_sha256           bytea,
    arweave_tx_id         text,
    amount                numeric,
    submission_block      bigint,
    submission_block_hash bytea,
    submission_tx_hash    bytea,
    submission_log_index  bigint,
    submission_time       bigint,
    payment_block         bigint,
    payment_block_hash    bytea,
    payment_tx_hash       bytea,
    payment_log_index     bigint,
    payment_time          bigint,
    events_tag            bigint NOT NULL,
    artifact_tag          bigint NOT NULL,
    status                text COLLATE "C" NOT NULL,
    reason                text NOT NULL,
    checks                text NOT NULL,
    archived              boolean,
    status_at             bigint NOT NULL,
    has_twin              boolean NOT NULL,
    has_findings          boolean NOT NULL,
    chain_due             bigint,
    chain_tries           integer NOT NULL,
    chain_again           boolean NOT NULL,
    artifact_due          bigint,
    artifact_tries        integer NOT NULL,
    artifact_again        boolean NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id),
    CONSTRAINT final_has_no_open_check CHECK (status <> 'final' OR (amount IS NOT NULL AND checks NOT LIKE '%w%' AND checks NOT LIKE '%f%'))
);
CREATE INDEX datasets_by_status ON ledger_datasets (deployment_id, status, dataset_id);
CREATE INDEX datasets_by_bounty ON ledger_datasets (deployment_id, bounty_id, dataset_id);
CREATE INDEX datasets_by_contributor ON ledger_datasets (deployment_id, contributor, dataset_id);
CREATE INDEX unlogged_payments ON ledger_datasets (deployment_id) WHERE reason = 'payment_log_missing';
CREATE INDEX chain_work ON ledger_datasets (deployment_id, chain_due) WHERE chain_due IS NOT NULL;
CREATE INDEX artifact_work ON ledger_datasets (deployment_id, artifact_due) WHERE artifact_due IS NOT NULL;

-- dimension is all, bounty, contributor or day. A bounty's key is its id's length, a colon and the id.
CREATE TABLE ledger_totals (
    deployment_id     integer NOT NULL,
    dimension         text COLLATE "C" NOT NULL,
    key               text COLLATE "C" NOT NULL,
    submissions       bigint NOT NULL,
    payments          bigint NOT NULL,
    pending           bigint NOT NULL,
    confirming        bigint NOT NULL,
    verifying         bigint NOT NULL,
    final             bigint NOT NULL,
    disputed          bigint NOT NULL,
    rejected          bigint NOT NULL,
    final_amount      numeric NOT NULL,
    unresolved_amount numeric NOT NULL,
    disputed_amount   numeric NOT NULL,
    PRIMARY KEY (deployment_id, dimension, key),
    CONSTRAINT money_is_not_negative CHECK (final_amount >= 0 AND unresolved_amount >= 0 AND disputed_amount >= 0)
) WITH (fillfactor = 50);
CREATE INDEX open_bounties ON ledger_totals (deployment_id) WHERE dimension = 'bounty' AND (submissions - payments - rejected <> 0 OR pending > 0);

-- source is who opens and resolves the finding: a dataset's decision, the audit, a conflict or a halt.
CREATE TABLE ledger_findings (
    deployment_id   integer NOT NULL REFERENCES ledger_deployments,
    id              bigint NOT NULL,
    source          text NOT NULL,
    kind            text NOT NULL,
    dataset_id      numeric,
    cause           text NOT NULL,
    detail          text NOT NULL,
    evidence        text NOT NULL,
    proven          boolean,
    opened_at       bigint NOT NULL,
    resolved_at     bigint,
    acknowledged_at bigint,
    acknowledged_by text NOT NULL DEFAULT '',
    note            text NOT NULL DEFAULT '',
    PRIMARY KEY (deployment_id, id)
);
CREATE UNIQUE INDEX one_open_finding_for_each_cause ON ledger_findings (deployment_id, source, cause) WHERE resolved_at IS NULL;
CREATE INDEX open_findings ON ledger_findings (deployment_id, id) WHERE resolved_at IS NULL;
CREATE INDEX findings_by_dataset ON ledger_findings (deployment_id, dataset_id);

-- The change feed. A change to a paid dataset repeats the payment, so that any past report can be made again.
CREATE TABLE ledger_changes (
    deployment_id integer NOT NULL,
    position      bigint NOT NULL,
    type          text NOT NULL,
    changed_at    bigint NOT NULL,
    dataset_id    numeric,
    status        text,
    reason        text,
    finding_id    bigint,
    bounty_id     numeric,
    contributor   text,
    amount        numeric,
    payment_block bigint,
    payment_time  bigint,
    snapshot      text,
    PRIMARY KEY (deployment_id, position)
);
CREATE INDEX changes_by_payment_time ON ledger_changes (deployment_id, payment_time) WHERE payment_time IS NOT NULL;

CREATE TABLE ledger_webhooks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    position      bigint NOT NULL,
    PRIMARY KEY (deployment_id, name)
);

-- Downloads that are queued or running. A lease that is not renewed frees its downloads.
CREATE TABLE ledger_leases (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    tickets       text NOT NULL,
    taken         boolean NOT NULL DEFAULT false,
    expires       timestamptz NOT NULL
);
