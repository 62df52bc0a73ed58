-- The private tables. The PostgreSQL file of the same name says what their columns mean.
-- SQLite has no exact wide numbers. Amounts are decimal text, and an id is its length, a colon and
-- its digits ("02:42"), which sorts as the number does.

-- +goose Up
CREATE TABLE ledger_deployments (
    id               integer PRIMARY KEY,
    chain_id         integer NOT NULL,
    registry         text NOT NULL,
    scope            text NOT NULL,
    settings         text NOT NULL,
    abi              text NOT NULL,
    from_block       integer NOT NULL,
    epoch            integer NOT NULL DEFAULT 0,
    head_block       integer,
    head_time        integer,
    cursor_block     integer,
    cursor_hash      blob,
    final_block      integer,
    final_hash       blob,
    final_time       integer,
    complete_through integer,
    complete_time    integer,
    violation        text,
    feed_position    integer NOT NULL DEFAULT 0,
    last_finding     integer NOT NULL DEFAULT 0,
    last_scan        integer NOT NULL DEFAULT 0,
    reorgs           integer NOT NULL DEFAULT 0,
    seconds_left     integer NOT NULL DEFAULT 0,
    polled_at        integer,
    progressed_at    integer,
    audited_at       integer,
    CONSTRAINT one_row_for_each_deployment UNIQUE (chain_id, registry),
    CONSTRAINT final_is_indexed CHECK (final_block IS NULL OR final_block <= cursor_block),
    CONSTRAINT complete_is_final CHECK (complete_through IS NULL OR complete_through <= final_block)
) STRICT;

CREATE TABLE ledger_bookmarks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    value         text NOT NULL,
    PRIMARY KEY (deployment_id, name)
) STRICT;

CREATE TABLE ledger_scans (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    number        integer NOT NULL,
    id            blob NOT NULL,
    endpoint      text NOT NULL,
    PRIMARY KEY (deployment_id, number)
) STRICT;

CREATE TABLE ledger_rescans (
    id            integer PRIMARY KEY,
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    next_block    integer NOT NULL,
    last_block    integer NOT NULL
) STRICT;

CREATE TABLE ledger_recent_blocks (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    block_hash    blob NOT NULL,
    PRIMARY KEY (deployment_id, block_number)
) STRICT, WITHOUT ROWID;

CREATE TABLE ledger_read_blocks (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    block_hash    blob NOT NULL,
    epoch         integer NOT NULL,
    orphaned      integer NOT NULL,
    proof         blob,
    PRIMARY KEY (deployment_id, block_number, epoch, block_hash)
) STRICT;

CREATE TABLE ledger_events (
    deployment_id      integer NOT NULL,
    block_number       integer NOT NULL,
    block_hash         blob NOT NULL,
    tx_index           integer NOT NULL,
    log_index          integer NOT NULL,
    variant            integer NOT NULL,
    standing           text NOT NULL,
    kind               text NOT NULL,
    tx_hash            blob NOT NULL,
    block_time         integer NOT NULL,
    dataset_id         text,
    bounty_id          text,
    account            blob,
    amount             text,
    target_count       text,
    data_sha256        blob,
    arweave_tx_id      blob,
    arweave_tx_id_hash blob,
    tx_tag             integer NOT NULL,
    digest_tag         integer,
    arweave_tag        integer,
    scan               integer NOT NULL,
    seen_at            integer NOT NULL,
    CONSTRAINT one_row_for_each_observation PRIMARY KEY (deployment_id, block_number, log_index, tx_index, block_hash, variant)
) STRICT;
CREATE INDEX events_by_dataset ON ledger_events (deployment_id, dataset_id);
CREATE INDEX events_by_transaction ON ledger_events (tx_tag);
CREATE INDEX submissions_by_digest ON ledger_events (digest_tag) WHERE digest_tag IS NOT NULL;
CREATE INDEX submissions_by_arweave_id ON ledger_events (arweave_tag) WHERE arweave_tag IS NOT NULL;
CREATE INDEX bounty_events ON ledger_events (deployment_id, bounty_id) WHERE kind = 'bounty_created';
CREATE INDEX rival_events ON ledger_events (deployment_id) WHERE standing = 'conflicting';

CREATE TABLE ledger_evidence (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    number        integer NOT NULL,
    kind          text NOT NULL,
    fingerprint   blob NOT NULL,
    block_number  integer,
    void          integer NOT NULL,
    body          text NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, number)
) STRICT;

CREATE TABLE ledger_shards (
    deployment_id integer NOT NULL,
    dataset_id    text NOT NULL,
    fingerprint   blob NOT NULL,
    shard         integer NOT NULL,
    size          integer NOT NULL,
    archived      integer NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id, fingerprint, shard)
) STRICT, WITHOUT ROWID;

CREATE TABLE ledger_datasets (
    deployment_id         integer NOT NULL,
    dataset_id            text NOT NULL,
    bounty_id             text,
    contributor           text,
    data_sha256           blob,
    arweave_tx_id         text,
    amount                text,
    submission_block      integer,
    submission_block_hash blob,
    submission_tx_hash    blob,
    submission_log_index  integer,
    submission_time       integer,
    payment_block         integer,
    payment_block_hash    blob,
    payment_tx_hash       blob,
    payment_log_index     integer,
    payment_time          integer,
    events_tag            integer NOT NULL,
    artifact_tag          integer NOT NULL,
    status                text NOT NULL,
    reason                text NOT NULL,
    checks                text NOT NULL,
    archived              integer,
    status_at             integer NOT NULL,
    has_twin              integer NOT NULL,
    has_findings          integer NOT NULL,
    chain_due             integer,
    chain_tries           integer NOT NULL,
    chain_again           integer NOT NULL,
    artifact_due          integer,
    artifact_tries        integer NOT NULL,
    artifact_again        integer NOT NULL,
    PRIMARY KEY (deployment_id, dataset_id),
    CONSTRAINT final_has_no_open_check CHECK (status <> 'final' OR (amount IS NOT NULL AND checks NOT LIKE '%w%' AND checks NOT LIKE '%f%'))
) STRICT;
CREATE INDEX datasets_by_status ON ledger_datasets (deployment_id, status, dataset_id);
CREATE INDEX datasets_by_bounty ON ledger_datasets (deployment_id, bounty_id, dataset_id);
CREATE INDEX datasets_by_contributor ON ledger_datasets (deployment_id, contributor, dataset_id);
CREATE INDEX unlogged_payments ON ledger_datasets (deployment_id) WHERE reason = 'payment_log_missing';
CREATE INDEX chain_work ON ledger_datasets (deployment_id, chain_due) WHERE chain_due IS NOT NULL;
CREATE INDEX artifact_work ON ledger_datasets (deployment_id, artifact_due) WHERE artifact_due IS NOT NULL;

CREATE TABLE ledger_totals (
    deployment_id     integer NOT NULL,
    dimension         text NOT NULL,
    key               text NOT NULL,
    submissions       integer NOT NULL,
    payments          integer NOT NULL,
    pending           integer NOT NULL,
    confirming        integer NOT NULL,
    verifying         integer NOT NULL,
    final             integer NOT NULL,
    disputed          integer NOT NULL,
    rejected          integer NOT NULL,
    final_amount      text NOT NULL,
    unresolved_amount text NOT NULL,
    disputed_amount   text NOT NULL,
    PRIMARY KEY (deployment_id, dimension, key),
    CONSTRAINT money_is_not_negative CHECK (final_amount || unresolved_amount || disputed_amount NOT LIKE '%-%')
) STRICT, WITHOUT ROWID;
CREATE INDEX open_bounties ON ledger_totals (deployment_id) WHERE dimension = 'bounty' AND (submissions - payments - rejected <> 0 OR pending > 0);

CREATE TABLE ledger_findings (
    deployment_id   integer NOT NULL REFERENCES ledger_deployments,
    id              integer NOT NULL,
    source          text NOT NULL,
    kind            text NOT NULL,
    dataset_id      text,
    cause           text NOT NULL,
    detail          text NOT NULL,
    evidence        text NOT NULL,
    proven          integer,
    opened_at       integer NOT NULL,
    resolved_at     integer,
    acknowledged_at integer,
    acknowledged_by text NOT NULL DEFAULT '',
    note            text NOT NULL DEFAULT '',
    PRIMARY KEY (deployment_id, id)
) STRICT;
CREATE UNIQUE INDEX one_open_finding_for_each_cause ON ledger_findings (deployment_id, source, cause) WHERE resolved_at IS NULL;
CREATE INDEX open_findings ON ledger_findings (deployment_id, id) WHERE resolved_at IS NULL;
CREATE INDEX findings_by_dataset ON ledger_findings (deployment_id, dataset_id);

CREATE TABLE ledger_changes (
    deployment_id integer NOT NULL,
    position      integer NOT NULL,
    type          text NOT NULL,
    changed_at    integer NOT NULL,
    dataset_id    text,
    status        text,
    reason        text,
    finding_id    integer,
    bounty_id     text,
    contributor   text,
    amount        text,
    payment_block integer,
    payment_time  integer,
    snapshot      text,
    PRIMARY KEY (deployment_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX changes_by_payment_time ON ledger_changes (deployment_id, payment_time) WHERE payment_time IS NOT NULL;

CREATE TABLE ledger_webhooks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    position      integer NOT NULL,
    PRIMARY KEY (deployment_id, name)
) STRICT;
