SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.ledger_deployments (
    id integer NOT NULL,
    chain_id bigint NOT NULL,
    registry text NOT NULL COLLATE pg_catalog."C",
    scope text NOT NULL,
    settings text NOT NULL,
    abi text NOT NULL,
    from_block bigint NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    head_block bigint,
    head_time bigint,
    cursor_block bigint,
    cursor_hash bytea,
    final_block bigint,
    final_hash bytea,
    final_time bigint,
    complete_through bigint,
    complete_time bigint,
    violation text,
    feed_position bigint DEFAULT 0 NOT NULL,
    last_finding bigint DEFAULT 0 NOT NULL,
    last_scan bigint DEFAULT 0 NOT NULL,
    reorgs bigint DEFAULT 0 NOT NULL,
    seconds_left bigint DEFAULT 0 NOT NULL,
    polled_at bigint,
    progressed_at bigint,
    audited_at bigint,
    CONSTRAINT complete_is_final CHECK (((complete_through IS NULL) OR (complete_through <= final_block))),
    CONSTRAINT final_is_indexed CHECK (((final_block IS NULL) OR (final_block <= cursor_block)))
);
CREATE TABLE public.ledger_events (
    deployment_id integer NOT NULL,
    block_number bigint NOT NULL,
    block_hash bytea NOT NULL,
    tx_index bigint NOT NULL,
    log_index bigint NOT NULL,
    variant integer NOT NULL,
    standing text NOT NULL,
    kind text NOT NULL,
    tx_hash bytea NOT NULL,
    block_time bigint NOT NULL,
    dataset_id numeric,
    bounty_id numeric,
    account bytea,
    amount numeric,
    target_count numeric,
    data_sha256 bytea,
    arweave_tx_id bytea,
    arweave_tx_id_hash bytea,
    tx_tag bigint NOT NULL,
    digest_tag bigint,
    arweave_tag bigint,
    scan bigint NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.ledger_totals (
    deployment_id integer NOT NULL,
    dimension text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    submissions bigint NOT NULL,
    payments bigint NOT NULL,
    pending bigint NOT NULL,
    confirming bigint NOT NULL,
    verifying bigint NOT NULL,
    final bigint NOT NULL,
    disputed bigint NOT NULL,
    rejected bigint NOT NULL,
    final_amount numeric NOT NULL,
    unresolved_amount numeric NOT NULL,
    disputed_amount numeric NOT NULL,
    CONSTRAINT money_is_not_negative CHECK (((final_amount >= (0)::numeric) AND (unresolved_amount >= (0)::numeric) AND (disputed_amount >= (0)::numeric)))
)
WITH (fillfactor='50');
CREATE VIEW public.bounty_totals AS
 SELECT d.chain_id,
    d.registry,
        CASE
            WHEN (t.dimension = 'bounty'::text) THEN (split_part(t.key, ':'::text, 2))::numeric
            ELSE NULL::numeric
        END AS bounty_id,
    ('0x'::text || encode(b.account, 'hex'::text)) AS sponsor,
    b.amount AS reward,
    b.target_count,
    (((((t.pending + t.confirming) + t.verifying) + t.final) + t.disputed) + t.rejected) AS datasets,
    t.payments,
    t.pending,
    t.confirming,
    t.verifying,
    t.final,
    t.disputed,
    t.rejected,
    t.final_amount,
    t.unresolved_amount,
    t.disputed_amount
   FROM ((public.ledger_totals t
     JOIN public.ledger_deployments d ON ((d.id = t.deployment_id)))
     LEFT JOIN public.ledger_events b ON (((b.deployment_id = t.deployment_id) AND (b.kind = 'bounty_created'::text) AND (b.standing = 'canonical'::text) AND (b.bounty_id =
        CASE
            WHEN (t.dimension = 'bounty'::text) THEN (split_part(t.key, ':'::text, 2))::numeric
            ELSE NULL::numeric
        END))))
  WHERE (t.dimension = 'bounty'::text);
CREATE VIEW public.contributor_totals AS
 SELECT d.chain_id,
    d.registry,
    t.key AS contributor,
    (((((t.pending + t.confirming) + t.verifying) + t.final) + t.disputed) + t.rejected) AS datasets,
    t.payments,
    t.pending,
    t.confirming,
    t.verifying,
    t.final,
    t.disputed,
    t.rejected,
    t.final_amount,
    t.unresolved_amount,
    t.disputed_amount
   FROM (public.ledger_totals t
     JOIN public.ledger_deployments d ON ((d.id = t.deployment_id)))
  WHERE (t.dimension = 'contributor'::text);
CREATE VIEW public.daily_totals AS
 SELECT d.chain_id,
    d.registry,
        CASE
            WHEN (t.dimension = 'day'::text) THEN (t.key)::date
            ELSE NULL::date
        END AS day,
    t.payments,
    t.confirming,
    t.verifying,
    t.final,
    t.disputed,
    t.rejected,
    t.final_amount,
    t.unresolved_amount,
    t.disputed_amount
   FROM (public.ledger_totals t
     JOIN public.ledger_deployments d ON ((d.id = t.deployment_id)))
  WHERE (t.dimension = 'day'::text);
CREATE TABLE public.ledger_datasets (
    deployment_id integer NOT NULL,
    dataset_id numeric NOT NULL,
    bounty_id numeric,
    contributor text COLLATE pg_catalog."C",
    data_sha256 bytea,
    arweave_tx_id text,
    amount numeric,
    submission_block bigint,
    submission_block_hash bytea,
    submission_tx_hash bytea,
    submission_log_index bigint,
    submission_time bigint,
    payment_block bigint,
    payment_block_hash bytea,
    payment_tx_hash bytea,
    payment_log_index bigint,
    payment_time bigint,
    events_tag bigint NOT NULL,
    artifact_tag bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    checks text NOT NULL,
    archived boolean,
    status_at bigint NOT NULL,
    has_twin boolean NOT NULL,
    has_findings boolean NOT NULL,
    chain_due bigint,
    chain_tries integer NOT NULL,
    chain_again boolean NOT NULL,
    artifact_due bigint,
    artifact_tries integer NOT NULL,
    artifact_again boolean NOT NULL,
    CONSTRAINT final_has_no_open_check CHECK (((status <> 'final'::text) OR ((amount IS NOT NULL) AND (checks !~~ '%w%'::text) AND (checks !~~ '%f%'::text))))
);
CREATE VIEW public.datasets AS
 SELECT d.chain_id,
    d.registry,
    s.dataset_id,
    s.bounty_id,
    s.contributor,
    ('0x'::text || encode(s.data_sha256, 'hex'::text)) AS data_sha256,
    s.arweave_tx_id,
    s.status,
    s.reason,
    s.amount,
    s.archived,
        CASE
            WHEN (s.status = 'final'::text) THEN to_timestamp(((s.status_at / 1000000))::double precision)
            ELSE NULL::timestamp with time zone
        END AS finalized_at,
    s.submission_block AS submission_block_number,
    ('0x'::text || encode(s.submission_block_hash, 'hex'::text)) AS submission_block_hash,
    ('0x'::text || encode(s.submission_tx_hash, 'hex'::text)) AS submission_tx_hash,
    s.submission_log_index,
    to_timestamp((s.submission_time)::double precision) AS submission_time,
    s.payment_block AS payment_block_number,
    ('0x'::text || encode(s.payment_block_hash, 'hex'::text)) AS payment_block_hash,
    ('0x'::text || encode(s.payment_tx_hash, 'hex'::text)) AS payment_tx_hash,
    s.payment_log_index,
    to_timestamp((s.payment_time)::double precision) AS payment_time,
        CASE substr(s.checks, 1, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS lineage_check,
        CASE substr(s.checks, 2, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS finality_check,
        CASE substr(s.checks, 3, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS receipt_check,
        CASE substr(s.checks, 4, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS inclusion_check,
        CASE substr(s.checks, 5, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS state_check,
        CASE substr(s.checks, 6, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS transfer_check,
        CASE substr(s.checks, 7, 1)
            WHEN 'p'::text THEN 'pass'::text
            WHEN 'f'::text THEN 'fail'::text
            WHEN 's'::text THEN 'skipped'::text
            ELSE 'pending'::text
        END AS artifact_check,
    concat_ws(','::text,
        CASE
            WHEN (substr(s.checks, 1, 1) = 's'::text) THEN 'lineage'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 2, 1) = 's'::text) THEN 'finality'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 3, 1) = 's'::text) THEN 'receipt'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 4, 1) = 's'::text) THEN 'inclusion'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 5, 1) = 's'::text) THEN 'state'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 6, 1) = 's'::text) THEN 'transfer'::text
            ELSE NULL::text
        END,
        CASE
            WHEN (substr(s.checks, 7, 1) = 's'::text) THEN 'artifact'::text
            ELSE NULL::text
        END) AS skipped_checks
   FROM (public.ledger_datasets s
     JOIN public.ledger_deployments d ON ((d.id = s.deployment_id)));
CREATE VIEW public.final_settlements AS
 SELECT datasets.chain_id,
    datasets.registry,
    datasets.dataset_id,
    datasets.bounty_id,
    datasets.contributor,
    datasets.data_sha256,
    datasets.arweave_tx_id,
    datasets.status,
    datasets.reason,
    datasets.amount,
    datasets.archived,
    datasets.finalized_at,
    datasets.submission_block_number,
    datasets.submission_block_hash,
    datasets.submission_tx_hash,
    datasets.submission_log_index,
    datasets.submission_time,
    datasets.payment_block_number,
    datasets.payment_block_hash,
    datasets.payment_tx_hash,
    datasets.payment_log_index,
    datasets.payment_time,
    datasets.lineage_check,
    datasets.finality_check,
    datasets.receipt_check,
    datasets.inclusion_check,
    datasets.state_check,
    datasets.transfer_check,
    datasets.artifact_check,
    datasets.skipped_checks
   FROM public.datasets
  WHERE (datasets.status = 'final'::text);
CREATE TABLE public.ledger_findings (
    deployment_id integer NOT NULL,
    id bigint NOT NULL,
    source text NOT NULL,
    kind text NOT NULL,
    dataset_id numeric,
    cause text NOT NULL,
    detail text NOT NULL,
    evidence text NOT NULL,
    proven boolean,
    opened_at bigint NOT NULL,
    resolved_at bigint,
    acknowledged_at bigint,
    acknowledged_by text DEFAULT ''::text NOT NULL,
    note text DEFAULT ''::text NOT NULL
);
CREATE VIEW public.findings AS
 SELECT d.chain_id,
    d.registry,
    f.id,
    f.kind,
    f.dataset_id,
    f.detail,
    (f.evidence)::json AS evidence,
    f.proven,
    to_timestamp(((f.opened_at / 1000000))::double precision) AS opened_at,
    to_timestamp(((f.resolved_at / 1000000))::double precision) AS resolved_at,
    to_timestamp(((f.acknowledged_at / 1000000))::double precision) AS acknowledged_at,
    f.acknowledged_by,
    f.note
   FROM (public.ledger_findings f
     JOIN public.ledger_deployments d ON ((d.id = f.deployment_id)));
CREATE TABLE public.ledger_bookmarks (
    deployment_id integer NOT NULL,
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.ledger_call_audit (
    id bigint NOT NULL,
    address bytea NOT NULL,
    deployment_id integer NOT NULL,
    call_id bytea,
    action text NOT NULL,
    outcome text NOT NULL,
    accepted boolean NOT NULL,
    attempts bigint DEFAULT 1 NOT NULL,
    decided_at bigint NOT NULL
);
ALTER TABLE public.ledger_call_audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.ledger_call_audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_call_receipts (
    address bytea NOT NULL,
    nonce bytea NOT NULL,
    operator text NOT NULL COLLATE pg_catalog."C",
    call_id bytea,
    deployment_id integer NOT NULL,
    action text NOT NULL,
    params_sha256 bytea NOT NULL,
    decided_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    answer text NOT NULL
);
CREATE TABLE public.ledger_changes (
    deployment_id integer NOT NULL,
    "position" bigint NOT NULL,
    type text NOT NULL,
    changed_at bigint NOT NULL,
    dataset_id numeric,
    status text,
    reason text,
    finding_id bigint,
    bounty_id numeric,
    contributor text,
    amount numeric,
    payment_block bigint,
    payment_time bigint,
    snapshot text
);
ALTER TABLE public.ledger_deployments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.ledger_deployments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_evidence (
    deployment_id integer NOT NULL,
    dataset_id numeric NOT NULL,
    number integer NOT NULL,
    kind text NOT NULL,
    fingerprint bytea NOT NULL,
    block_number bigint,
    void boolean NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.ledger_leases (
    id bigint NOT NULL,
    deployment_id integer NOT NULL,
    tickets text NOT NULL,
    taken boolean DEFAULT false NOT NULL,
    expires timestamp with time zone NOT NULL
);
ALTER TABLE public.ledger_leases ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.ledger_leases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.ledger_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.ledger_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_operator_keys (
    address bytea NOT NULL,
    operator text NOT NULL COLLATE pg_catalog."C",
    enrolled_at bigint NOT NULL,
    revoked_at bigint
);
CREATE TABLE public.ledger_operators (
    name text NOT NULL COLLATE pg_catalog."C",
    budget_day bigint DEFAULT 0 NOT NULL,
    spent bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.ledger_read_blocks (
    deployment_id integer NOT NULL,
    block_number bigint NOT NULL,
    block_hash bytea NOT NULL,
    epoch bigint NOT NULL,
    orphaned boolean NOT NULL,
    proof bytea
);
ALTER TABLE ONLY public.ledger_read_blocks ALTER COLUMN proof SET STORAGE EXTERNAL;
CREATE TABLE public.ledger_recent_blocks (
    deployment_id integer NOT NULL,
    block_number bigint NOT NULL,
    block_hash bytea NOT NULL
);
CREATE TABLE public.ledger_rescans (
    id integer NOT NULL,
    deployment_id integer NOT NULL,
    next_block bigint NOT NULL,
    last_block bigint NOT NULL
);
ALTER TABLE public.ledger_rescans ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.ledger_rescans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.ledger_scans (
    deployment_id integer NOT NULL,
    number bigint NOT NULL,
    id bytea NOT NULL,
    endpoint text NOT NULL
);
CREATE TABLE public.ledger_shards (
    deployment_id integer NOT NULL,
    dataset_id numeric NOT NULL,
    fingerprint bytea NOT NULL,
    shard integer NOT NULL,
    size bigint NOT NULL,
    archived boolean NOT NULL
);
CREATE TABLE public.ledger_webhooks (
    deployment_id integer NOT NULL,
    name text NOT NULL,
    "position" bigint NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE VIEW public.sync_status AS
 SELECT d.chain_id,
    d.registry,
    d.from_block,
    d.head_block,
    d.cursor_block AS indexed_block,
    d.final_block,
    d.complete_through,
    (d.violation IS NOT NULL) AS halted,
    d.reorgs,
    COALESCE((((((t.pending + t.confirming) + t.verifying) + t.final) + t.disputed) + t.rejected), (0)::bigint) AS datasets,
    COALESCE(t.payments, (0)::bigint) AS payments,
    COALESCE(t.pending, (0)::bigint) AS pending,
    COALESCE(t.confirming, (0)::bigint) AS confirming,
    COALESCE(t.verifying, (0)::bigint) AS verifying,
    COALESCE(t.final, (0)::bigint) AS final,
    COALESCE(t.disputed, (0)::bigint) AS disputed,
    COALESCE(t.rejected, (0)::bigint) AS rejected,
    COALESCE(t.final_amount, (0)::numeric) AS final_amount,
    COALESCE(t.unresolved_amount, (0)::numeric) AS unresolved_amount,
    COALESCE(t.disputed_amount, (0)::numeric) AS disputed_amount,
    ( SELECT count(*) AS count
           FROM public.ledger_findings f
          WHERE ((f.deployment_id = d.id) AND (f.resolved_at IS NULL) AND (f.acknowledged_at IS NULL))) AS open_findings,
    to_timestamp((d.head_time)::double precision) AS head_time,
    to_timestamp((d.complete_time)::double precision) AS complete_time,
    to_timestamp(((d.polled_at / 1000000))::double precision) AS polled_at,
    to_timestamp(((d.progressed_at / 1000000))::double precision) AS progressed_at,
    to_timestamp(((d.audited_at / 1000000))::double precision) AS audited_at
   FROM (public.ledger_deployments d
     LEFT JOIN public.ledger_totals t ON (((t.deployment_id = d.id) AND (t.dimension = 'all'::text))));
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.ledger_bookmarks VALUES
	(1, 'audit', '{}'),
	(1, 'rota', '{"began":"2026-12-31T17:35:04.69017003Z","after":null,"resting":true,"debt":0,"reckoned":"2026-12-31T17:35:09.359960302Z"}');
INSERT INTO public.ledger_changes VALUES
	(1, 1, 'dataset.verifying', 1798738505198653, 1, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046401, NULL),
	(1, 2, 'dataset.verifying', 1798738505198653, 2, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 6, 1768046401, NULL),
	(1, 3, 'dataset.verifying', 1798738505198653, 3, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 8, 1768046401, NULL),
	(1, 4, 'dataset.verifying', 1798738505198653, 4, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 10, 1768046401, NULL),
	(1, 5, 'dataset.verifying', 1798738505198653, 5, 'verifying', 'awaiting_proof', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 12, 1768046401, NULL),
	(1, 6, 'dataset.verifying', 1798738505198653, 6, 'verifying', 'awaiting_proof', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 14, 1768046401, NULL),
	(1, 7, 'dataset.verifying', 1798738505198653, 7, 'verifying', 'awaiting_proof', NULL, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 28000000000000000000, 18, 1768046401, NULL),
	(1, 8, 'dataset.verifying', 1798738505198653, 8, 'verifying', 'awaiting_proof', NULL, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 30000000000000000000, 21, 1768046401, NULL),
	(1, 9, 'artifact.verified', 1798738505338336, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 10, 'artifact.verified', 1798738505338336, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 11, 'artifact.verified', 1798738505338336, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 21, 'settlement.disputed', 1798738505369059, 5, 'disputed', 'lineage_conflict', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 12, 1768046401, NULL),
	(1, 12, 'artifact.verified', 1798738505338336, 4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 13, 'artifact.verified', 1798738505338336, 5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 14, 'artifact.verified', 1798738505338336, 6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 15, 'artifact.verified', 1798738505338336, 7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 16, 'artifact.verified', 1798738505338336, 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 17, 'settlement.final', 1798738505369059, 1, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046401, NULL),
	(1, 18, 'settlement.final', 1798738505369059, 2, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 6, 1768046401, NULL),
	(1, 19, 'settlement.final', 1798738505369059, 3, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 8, 1768046401, NULL),
	(1, 20, 'settlement.final', 1798738505369059, 4, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 10, 1768046401, NULL),
	(1, 22, 'settlement.disputed', 1798738505369059, 6, 'disputed', 'lineage_conflict', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 14, 1768046401, NULL),
	(1, 23, 'settlement.disputed', 1798738505369059, 7, 'disputed', 'lineage_conflict', NULL, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 28000000000000000000, 18, 1768046401, NULL),
	(1, 24, 'settlement.final', 1798738505369059, 8, 'final', '', NULL, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 30000000000000000000, 21, 1768046401, NULL),
	(1, 25, 'finding.opened', 1798738505369059, 5, NULL, NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 26, 'finding.opened', 1798738505369059, 6, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 27, 'finding.opened', 1798738505369059, 7, NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.ledger_datasets VALUES
	(1, 1, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\xa336fba37776a3bb6d0ec2ec7e2ddbec3fa5cf18722348a2d8746ad38a6bf4e9', 'yZxOKDTR133YbcMPCOLcwD3ucSm5ouyzLLCJXqL15gs', 25000000000000000000, 3, '\x4649da37395512c7f804e94bfd6d713ebcc0d3fb7bc32cbb3dd7a4fe0417e545', '\x7767d75c639e84949e89585618b8e2bc264317b2710d1ca73f404b7476c25d9d', 0, 1768046401, 4, '\xae70e750419f4427bbf80d2a97f80193fe60c5ac96255abfa78e6b8b3348ca6a', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 0, 1768046401, 5625724411434684316, 422515238281053378, 'final', '', 'pppppsp', true, 1798738505369059, false, false, NULL, 0, false, NULL, 0, false),
	(1, 3, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x0836d76ae7da1e5eb581e1f42182be85c1f5a2154933526289679eb61fdab5f3', 'DWd_t_OV3Z04G2ggMmOH2IEtRVjddiHtnuE0mUz8c7U', 25000000000000000000, 7, '\xe8fa25232bfc229db7450c0c9c451fe03685fe392c9f947fa265bcc4a1438a06', '\x929f95bbe89a7e7c5d423b3672363938f277c8d08283e459bf778341d5205c20', 0, 1768046401, 8, '\x5247e2ddd432119a66ca200bb5010af322433922faff19cb01f527e6fe446bf1', '\xd13939cefa275b9ad04824a7117e6eedb5fa719e598ebb8c22c2c2ca9cc3191c', 0, 1768046401, 4864818688289727287, -3026838482735970351, 'final', '', 'pppppsp', true, 1798738505369059, false, false, NULL, 0, false, NULL, 0, false),
	(1, 4, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x6938a6393ac9996b6917ceb7ce5cf2f953a275817e0b556fd4e9aec7f81b9e12', 'xaCF22G5kQ8VAlQeQZjy7MpBOkunVEdOqVSQOMdmjdg', 25000000000000000000, 9, '\x7379136cc142ba5e264495b420db9b50ab40f1c6837d627038f086b293b270a1', '\xab5b3ed74832a889472874960859f8a970ac18d1f31c10185d626b78f2068081', 0, 1768046401, 10, '\x9844df6b026d35d429077706a22bdd25ee921e3ee9dc6b1ec37c333d387452ef', '\xcebffd75e8ed05d585f3a02b829e15192fc7436604d67eb50c4e26e5dd6250fc', 0, 1768046401, 5190774384731120852, -3300958447815874447, 'final', '', 'pppppsp', true, 1798738505369059, false, false, NULL, 0, false, NULL, 0, false),
	(1, 8, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x9f0812d1f0a8e1d0b2196cf436ffcef9bbca5f7372e8f1f08aa1a7452855bcb9', 'hxbmQ0i8KlL5X0DAe2MrFSDY01aJvLsFxnat2_Kjeak', 30000000000000000000, 20, '\x901d4c05165447b8fdcbb725772f62f2571c23303f8e6d4f4071fa20f14f612a', '\x65835e61984cc62291523b43f48e62d72dabfc23e6e60e670597cd2c12b4b583', 0, 1768046401, 21, '\xd37ca851d17c720e56cb905228540c7d4e1d5bd8597daaf2f846db78102c9774', '\xf770385c4ed0f6e44332b2c6427129944e22090a1dbfafa0f316d3e8cce25c62', 0, 1768046401, 5220047637244894761, 7309171599251968801, 'final', '', 'pppppsp', true, 1798738505369059, false, false, NULL, 0, false, NULL, 0, false),
	(1, 5, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x5f016599edf671561ffc4f540f5e1adbc57201b14bb931929a5176d137909b18', 'rqGl4BmpIdu1cmpQS9Wqp8AKJ6wtcZKx8Xvh2zYEqP0', 25000000000000000000, 11, '\x745810c2b1af85faa69ea67fcb1ced0aa8871a16d3c5227af74543d251c51bb9', '\xd7bca15f252f5cbd9317d048738969093350a432ff74c574f62b8ec10f3f0b3c', 0, 1768046401, 12, '\x7dd8df44821bed91be24f5c3e9080f2335a21524a3dd277cfde71914a46e2b2c', '\xbbbdf8c5f8f5d042227a7ca652efd081956e3404a1a5d3579fbae9070279ad82', 0, 1768046401, -5109558930311627551, 369682140180391773, 'disputed', 'lineage_conflict', 'fppppsp', true, 1798738505369059, false, true, 1798738511367412, 2, false, NULL, 0, false),
	(1, 6, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x3a05ef7d3ef654dc9362174a3e82828ce4bea1e442a6a40cf0c186fea63f7368', 'hLWhf0tFeqB08tvlNGiQcadlq4Jdr1os2p3VTS5vzXk', 25000000000000000000, 13, '\xd36c45850038003bcebfbc73fcf253e453a5dc264ad71af325443b49c6b2b010', '\x91760ead92b20ce71a743a5a292cd0ef1d19dfdc215245ff875df0dee6b6edbb', 0, 1768046401, 14, '\xc640625ca3b86e42d48860b0342344a76e966faf4d2b1b3340e67b98cdf518ca', '\x62c534b0c4dff2d15257a3d2c711772204da253576ebb0450392d6454e20b831', 0, 1768046401, -4947558352882021105, -469891551831507311, 'disputed', 'lineage_conflict', 'fppppsp', true, 1798738505369059, false, true, 1798738511367412, 2, false, NULL, 0, false),
	(1, 7, 2, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\xf0d8cfb768eee17b067de28734dbccf007de94276d93c8b79ce0b98a6bae0fe3', 'xtT79p4mN32A1T2ZpaDVmm8n25NHrsGTWp2iMPGDbAk', 28000000000000000000, 17, '\x107c5b1f476ee9cf38a5b75f82832d5f51a475a6b9e6c5918ac7ac92b67e45fd', '\x0317186c17fa73f41a7d2c9bc849c49e55074c0d8ebb42974e06ff1de0f08ca0', 0, 1768046401, 18, '\x47bf7c2344a14d89dc7363b8451990d4d9041645d42dcbfb954ceb533cb9d64c', '\x704932e06ac0de6cebe56f6ab460cd731568d416af8117536ef407989ef902e4', 0, 1768046401, 6187181171916769137, -7871434555930225980, 'disputed', 'lineage_conflict', 'fppppsp', true, 1798738505369059, false, true, 1798738511367412, 2, false, NULL, 0, false),
	(1, 2, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\xd13cf05b575b77987227600e4d09dd91aa094b960d764d5bcbdea5ed390eb5fb', '3AHhh2xdNqEBV9H5ZAX-BO2CwFdOYz0OHlWvutfQyKs', 25000000000000000000, 5, '\xd7b9781df1dd2d1466edba2e5f3c513f938b0d318cf66078fe4e13cf258c7b19', '\x413e155bc24f9595a55af5207df349d88ef3d5d0d7cfa3b0e5e0cbe3a740570f', 0, 1768046401, 6, '\xc52f12018bcf4c5408aa512df27a65c8777aaf7fa7586724424ca854ea600833', '\x84d27e65245a9278156e81ae3bee15ea391e880c2644e3a523c662ffd928ef88', 0, 1768046401, -5849430314768392667, -9041050349083638865, 'final', '', 'pppppsp', false, 1798738505369059, false, false, NULL, 0, false, 1798738511408541, 2, false);
INSERT INTO public.ledger_deployments OVERRIDING SYSTEM VALUE VALUES
	(1, 31337, '0x5fbdb2315678afecb367f032d93f642f64180aa3', '{"chain_id":31337,"genesis":"0x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2","registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","policy":{"finality":"finalized","no_inclusion":false,"require_archived":false,"status_enum":"none,pending,paid,rejected"},"selectors":"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43"}', '{"rules":{"off":["transfer"],"stall_after":86400000000000}}', '{}', 0, 0, 25, 1773144000, 25, '\xbb56999b92f6dfac0afc18dc20689e5eadb61bf707c8ba9ce0a7783bdad0a6d3', 23, '\x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca', 1773144000, 23, 1773144000, NULL, 27, 3, 2, 0, 0, 1798738511308835, 1798738505248633, 1798738505411187);
INSERT INTO public.ledger_events VALUES
	(1, 2, '\x597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9', 0, 0, 0, 'canonical', 'bounty_created', '\xcb020f12e19b7a32170b9c1927dbfe2624477452869a0bcac564e956b4e5b769', 1768046400, NULL, 1, '\xf39fd6e51aad88f6f4ce6ab8827279cfffb92266', 25000000000000000000, 100, NULL, NULL, NULL, -3818472960287868366, NULL, NULL, 1, 1798738504063761),
	(1, 3, '\x4649da37395512c7f804e94bfd6d713ebcc0d3fb7bc32cbb3dd7a4fe0417e545', 0, 0, 0, 'canonical', 'submitted', '\x7767d75c639e84949e89585618b8e2bc264317b2710d1ca73f404b7476c25d9d', 1768046401, 1, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\xa336fba37776a3bb6d0ec2ec7e2ddbec3fa5cf18722348a2d8746ad38a6bf4e9', '\x795a784f4b4454523133335962634d50434f4c637744337563536d356f75797a4c4c434a58714c31356773', NULL, 8604082404922918036, -7909780264527190275, -449226495684360185, 2, 1798738505198653),
	(1, 4, '\xae70e750419f4427bbf80d2a97f80193fe60c5ac96255abfa78e6b8b3348ca6a', 0, 0, 0, 'canonical', 'paid', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 1768046401, 1, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -4099702455133435724, NULL, NULL, 2, 1798738505198653),
	(1, 5, '\xd7b9781df1dd2d1466edba2e5f3c513f938b0d318cf66078fe4e13cf258c7b19', 0, 0, 0, 'canonical', 'submitted', '\x413e155bc24f9595a55af5207df349d88ef3d5d0d7cfa3b0e5e0cbe3a740570f', 1768046401, 2, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\xd13cf05b575b77987227600e4d09dd91aa094b960d764d5bcbdea5ed390eb5fb', '\x33414868683278644e714542563948355a41582d424f32437746644f597a304f486c577675746651794b73', NULL, 4701218544867579285, 3022549687474350370, -1513619991566728914, 2, 1798738505198653),
	(1, 6, '\xc52f12018bcf4c5408aa512df27a65c8777aaf7fa7586724424ca854ea600833', 0, 0, 0, 'canonical', 'paid', '\x84d27e65245a9278156e81ae3bee15ea391e880c2644e3a523c662ffd928ef88', 1768046401, 2, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -8875892942727114120, NULL, NULL, 2, 1798738505198653),
	(1, 7, '\xe8fa25232bfc229db7450c0c9c451fe03685fe392c9f947fa265bcc4a1438a06', 0, 0, 0, 'canonical', 'submitted', '\x929f95bbe89a7e7c5d423b3672363938f277c8d08283e459bf778341d5205c20', 1768046401, 3, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x0836d76ae7da1e5eb581e1f42182be85c1f5a2154933526289679eb61fdab5f3', '\x4457645f745f4f56335a3034473267674d6d4f483249457452566a64646948746e7545306d557a38633755', NULL, -7881416188581216644, 8145642319462007992, 6607038123660664941, 2, 1798738505198653),
	(1, 8, '\x5247e2ddd432119a66ca200bb5010af322433922faff19cb01f527e6fe446bf1', 0, 0, 0, 'canonical', 'paid', '\xd13939cefa275b9ad04824a7117e6eedb5fa719e598ebb8c22c2c2ca9cc3191c', 1768046401, 3, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -3370599284987176038, NULL, NULL, 2, 1798738505198653),
	(1, 9, '\x7379136cc142ba5e264495b420db9b50ab40f1c6837d627038f086b293b270a1', 0, 0, 0, 'canonical', 'submitted', '\xab5b3ed74832a889472874960859f8a970ac18d1f31c10185d626b78f2068081', 1768046401, 4, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x6938a6393ac9996b6917ceb7ce5cf2f953a275817e0b556fd4e9aec7f81b9e12', '\x78614346323247356b513856416c5165515a6a79374d70424f6b756e5645644f715653514f4d646d6a6467', NULL, -6099212175993034615, 2970121617213595551, -1916806202878777205, 2, 1798738505198653),
	(1, 10, '\x9844df6b026d35d429077706a22bdd25ee921e3ee9dc6b1ec37c333d387452ef', 0, 0, 0, 'canonical', 'paid', '\xcebffd75e8ed05d585f3a02b829e15192fc7436604d67eb50c4e26e5dd6250fc', 1768046401, 4, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -3548839298483812907, NULL, NULL, 2, 1798738505198653),
	(1, 11, '\x745810c2b1af85faa69ea67fcb1ced0aa8871a16d3c5227af74543d251c51bb9', 0, 0, 0, 'canonical', 'submitted', '\xd7bca15f252f5cbd9317d048738969093350a432ff74c574f62b8ec10f3f0b3c', 1768046401, 5, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x5f016599edf671561ffc4f540f5e1adbc57201b14bb931929a5176d137909b18', '\x7271476c34426d7049647531636d7051533957717038414b4a367774635a4b7838587668327a5945715030', NULL, -2901266629915616067, -8500639474440936000, 5308525639191595877, 2, 1798738505198653),
	(1, 12, '\x7dd8df44821bed91be24f5c3e9080f2335a21524a3dd277cfde71914a46e2b2c', 0, 0, 0, 'canonical', 'paid', '\xbbbdf8c5f8f5d042227a7ca652efd081956e3404a1a5d3579fbae9070279ad82', 1768046401, 5, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -4918501688849608638, NULL, NULL, 2, 1798738505198653),
	(1, 13, '\xd36c45850038003bcebfbc73fcf253e453a5dc264ad71af325443b49c6b2b010', 0, 0, 0, 'canonical', 'submitted', '\x91760ead92b20ce71a743a5a292cd0ef1d19dfdc215245ff875df0dee6b6edbb', 1768046401, 6, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x3a05ef7d3ef654dc9362174a3e82828ce4bea1e442a6a40cf0c186fea63f7368', '\x684c576866307446657142303874766c4e4769516361646c71344a6472316f7332703356545335767a586b', NULL, -7965162752304870169, -6034370440504427520, -6631669281881707732, 2, 1798738505198653),
	(1, 14, '\xc640625ca3b86e42d48860b0342344a76e966faf4d2b1b3340e67b98cdf518ca', 0, 0, 0, 'canonical', 'paid', '\x62c534b0c4dff2d15257a3d2c711772204da253576ebb0450392d6454e20b831', 1768046401, 6, NULL, '\x90f79bf6eb2c4f870365e785982e1f101e93b906', 25000000000000000000, NULL, NULL, NULL, NULL, 7117152719950836433, NULL, NULL, 2, 1798738505198653),
	(1, 15, '\x7319b41b903e5245cf4f6bb0777503d037cddccba56b979787d9419d5738eff2', 0, 0, 0, 'canonical', 'bounty_created', '\x335d23c8c56197da734d8d6e2aa13592f5e1ccafb1ff8d1182a633994e8f6b09', 1768046401, NULL, 2, '\xf39fd6e51aad88f6f4ce6ab8827279cfffb92266', 25000000000000000000, 10, NULL, NULL, NULL, 3701153813980354522, NULL, NULL, 2, 1798738505198653),
	(1, 17, '\x107c5b1f476ee9cf38a5b75f82832d5f51a475a6b9e6c5918ac7ac92b67e45fd', 0, 0, 0, 'canonical', 'submitted', '\x0317186c17fa73f41a7d2c9bc849c49e55074c0d8ebb42974e06ff1de0f08ca0', 1768046401, 7, 2, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\xf0d8cfb768eee17b067de28734dbccf007de94276d93c8b79ce0b98a6bae0fe3', '\x787454373970346d4e3332413154325a706144566d6d386e32354e4872734754577032694d50474462416b', NULL, 222673559115953140, -3432151473193444640, -5217061004684844804, 2, 1798738505198653),
	(1, 18, '\x47bf7c2344a14d89dc7363b8451990d4d9041645d42dcbfb954ceb533cb9d64c', 0, 0, 0, 'canonical', 'paid', '\x704932e06ac0de6cebe56f6ab460cd731568d416af8117536ef407989ef902e4', 1768046401, 7, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 28000000000000000000, NULL, NULL, NULL, NULL, 8091054144992894572, NULL, NULL, 2, 1798738505198653),
	(1, 20, '\x901d4c05165447b8fdcbb725772f62f2571c23303f8e6d4f4071fa20f14f612a', 0, 0, 0, 'canonical', 'submitted', '\x65835e61984cc62291523b43f48e62d72dabfc23e6e60e670597cd2c12b4b583', 1768046401, 8, 2, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x9f0812d1f0a8e1d0b2196cf436ffcef9bbca5f7372e8f1f08aa1a7452855bcb9', '\x6878626d513069384b6c4c355830444165324d72465344593031614a764c7346786e6174325f4b6a65616b', NULL, 7314793993039824418, -7494997657904640894, 6196923972455468996, 2, 1798738505198653),
	(1, 21, '\xd37ca851d17c720e56cb905228540c7d4e1d5bd8597daaf2f846db78102c9774', 0, 0, 0, 'canonical', 'paid', '\xf770385c4ed0f6e44332b2c6427129944e22090a1dbfafa0f316d3e8cce25c62', 1768046401, 8, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 30000000000000000000, NULL, NULL, NULL, NULL, -616931179839293724, NULL, NULL, 2, 1798738505198653),
	(1, 22, '\xec9966fff7dd1b925eab296617628e22d5ce88ec9391ca11120c33a4d51e39eb', 0, 0, 0, 'canonical', 'paid', '\xd1fe61772ff31470fa90fbd0fecb98cc8037822c56e5ff0bad5511c37905a19a', 1770724800, 5, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -3315105111164644240, NULL, NULL, 2, 1798738505198653);
INSERT INTO public.ledger_evidence VALUES
	(1, 1, 1, 'artifact', '\x05dd135ee1ee84c27377a0a90ca5a182c80353bec59fd46bc333c8ab1c99ebee', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":9,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 2, 1, 'artifact', '\x8287bc9bea72c3af9aa7bdd75ec7efa945ed5d41a4d9be8c8b28804dc2a3b6e7', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":24,"archived":false,"time":"2026-12-31T17:35:05Z"}'),
	(1, 3, 1, 'artifact', '\xd5fe826fd40a47d1d6ae0964658424172f1093ff029ea8dc5afa0d2e4b4cd021', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest; it names arcv-manifest but is not one valid JSON object, so no shard was checked","gateways":["http://127.0.0.1:42925"],"size":222,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 4, 1, 'artifact', '\xd230a3c7eb9c287145646ccbe8f673ad8e322286b7c8e9c12be1c3f697ea7ae0', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":124,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 5, 1, 'artifact', '\x05215ff2a542275d7782c56789d81ec223ad24adcacb8c3c4d0c457e5ed44841', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":34,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 6, 1, 'artifact', '\xf97a9c1f8a203e91f8ce9099baf458ad0c316e4a335089aa3eee124227da2b5d', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":26,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 7, 1, 'artifact', '\x92c30bf9dd0b52c42ec43bdf51accdee728b32e1719ec1fd36957ffd7d3d3b76', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":40,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 8, 1, 'artifact', '\x656f64d807c99321f8676932a85021c9a9184f1feafac95b5f180fa2865b86d4', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:42925"],"size":10,"archived":true,"time":"2026-12-31T17:35:05Z"}'),
	(1, 1, 2, 'chain', '\x4e12968bbbcecf9c1b8d984e370ba0f6f3abf1558f1314ea45953aafb10160de', 4, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xa336fba37776a3bb6d0ec2ec7e2ddbec3fa5cf18722348a2d8746ad38a6bf4e9","arweave_tx_id":"yZxOKDTR133YbcMPCOLcwD3ucSm5ouyzLLCJXqL15gs","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":4,"hash":"0xae70e750419f4427bbf80d2a97f80193fe60c5ac96255abfa78e6b8b3348ca6a"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 2, 2, 'chain', '\xaed2a61ecdd41e25ee603792761be18c16e2e1fc55e546a2df5feb524bd56851', 6, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xd13cf05b575b77987227600e4d09dd91aa094b960d764d5bcbdea5ed390eb5fb","arweave_tx_id":"3AHhh2xdNqEBV9H5ZAX-BO2CwFdOYz0OHlWvutfQyKs","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":6,"hash":"0xc52f12018bcf4c5408aa512df27a65c8777aaf7fa7586724424ca854ea600833"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 3, 2, 'chain', '\x43834ed27430e3379a707885c80a80eb09af9a670ddbe7df38a9a6620617782b', 8, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x0836d76ae7da1e5eb581e1f42182be85c1f5a2154933526289679eb61fdab5f3","arweave_tx_id":"DWd_t_OV3Z04G2ggMmOH2IEtRVjddiHtnuE0mUz8c7U","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":8,"hash":"0x5247e2ddd432119a66ca200bb5010af322433922faff19cb01f527e6fe446bf1"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 4, 2, 'chain', '\x480955cd0f1864d45f756ea067f6a31ad94a1d4f2983f233dd7184b54678bbfe', 10, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x6938a6393ac9996b6917ceb7ce5cf2f953a275817e0b556fd4e9aec7f81b9e12","arweave_tx_id":"xaCF22G5kQ8VAlQeQZjy7MpBOkunVEdOqVSQOMdmjdg","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":10,"hash":"0x9844df6b026d35d429077706a22bdd25ee921e3ee9dc6b1ec37c333d387452ef"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 5, 2, 'chain', '\xb917333977d9bce160e1c788d86bc65b3e0831f9ef965f097dd95cd2782d7833', 22, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x5f016599edf671561ffc4f540f5e1adbc57201b14bb931929a5176d137909b18","arweave_tx_id":"rqGl4BmpIdu1cmpQS9Wqp8AKJ6wtcZKx8Xvh2zYEqP0","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":12,"hash":"0x7dd8df44821bed91be24f5c3e9080f2335a21524a3dd277cfde71914a46e2b2c"},{"number":22,"hash":"0xec9966fff7dd1b925eab296617628e22d5ce88ec9391ca11120c33a4d51e39eb"},{"number":11,"hash":"0x745810c2b1af85faa69ea67fcb1ced0aa8871a16d3c5227af74543d251c51bb9"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 6, 2, 'chain', '\xbb56bde42ef34d0f1e1ede95409a9224c11f582e4624c128281be6a2ee216ac2', 14, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x3a05ef7d3ef654dc9362174a3e82828ce4bea1e442a6a40cf0c186fea63f7368","arweave_tx_id":"hLWhf0tFeqB08tvlNGiQcadlq4Jdr1os2p3VTS5vzXk","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":14,"hash":"0xc640625ca3b86e42d48860b0342344a76e966faf4d2b1b3340e67b98cdf518ca"},{"number":13,"hash":"0xd36c45850038003bcebfbc73fcf253e453a5dc264ad71af325443b49c6b2b010"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 7, 2, 'chain', '\x55dd487ea915877134b1a6156645d1c88a5c6c067b40e01ff7ff3edb37042557', 18, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"2","data_sha256":"0xf0d8cfb768eee17b067de28734dbccf007de94276d93c8b79ce0b98a6bae0fe3","arweave_tx_id":"xtT79p4mN32A1T2ZpaDVmm8n25NHrsGTWp2iMPGDbAk","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"30000000000000000000"},"proved":[{"number":18,"hash":"0x47bf7c2344a14d89dc7363b8451990d4d9041645d42dcbfb954ceb533cb9d64c"},{"number":15,"hash":"0x7319b41b903e5245cf4f6bb0777503d037cddccba56b979787d9419d5738eff2"},{"number":17,"hash":"0x107c5b1f476ee9cf38a5b75f82832d5f51a475a6b9e6c5918ac7ac92b67e45fd"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}'),
	(1, 8, 2, 'chain', '\x487155ab48995e2966b4feecc1f7b0c9e40cd152520bc0b3847a941abe1ae4bd', 21, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":23,"hash":"0x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca"},"record":{"status":"paid","bounty_id":"2","data_sha256":"0x9f0812d1f0a8e1d0b2196cf436ffcef9bbca5f7372e8f1f08aa1a7452855bcb9","arweave_tx_id":"hxbmQ0i8KlL5X0DAe2MrFSDY01aJvLsFxnat2_Kjeak","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"30000000000000000000"},"proved":[{"number":21,"hash":"0xd37ca851d17c720e56cb905228540c7d4e1d5bd8597daaf2f846db78102c9774"},{"number":15,"hash":"0x7319b41b903e5245cf4f6bb0777503d037cddccba56b979787d9419d5738eff2"},{"number":20,"hash":"0x901d4c05165447b8fdcbb725772f62f2571c23303f8e6d4f4071fa20f14f612a"}],"endpoint":"http://127.0.0.1:41253","time":"2026-12-31T17:35:05Z"}');
INSERT INTO public.ledger_findings VALUES
	(1, 1, 'dataset', 'lineage_conflict', 5, 'lineage_conflict 5 twice_paid', 'it was paid more than once: in blocks 12 and 22; totals count the first amount, 25000000000000000000, and not the second, 25000000000000000000', '{"event_1":"paid in transaction 0xbbbdf8c5f8f5d042227a7ca652efd081956e3404a1a5d3579fbae9070279ad82, block 12","event_2":"paid in transaction 0xd1fe61772ff31470fa90fbd0fecb98cc8037822c56e5ff0bad5511c37905a19a, block 22"}', NULL, 1798738505369059, NULL, NULL, '', ''),
	(1, 2, 'dataset', 'lineage_conflict', 6, 'lineage_conflict 6 contributor', 'it was submitted for 0x70997970c51812dc3a010c7d01b50e0d17dc79c8, but paid to 0x90f79bf6eb2c4f870365e785982e1f101e93b906', '{"event_1":"paid in transaction 0x62c534b0c4dff2d15257a3d2c711772204da253576ebb0450392d6454e20b831, block 14"}', NULL, 1798738505369059, NULL, NULL, '', ''),
	(1, 3, 'dataset', 'lineage_conflict', 7, 'lineage_conflict 7 amount', 'it was paid 28000000000000000000, but the reward of bounty 2 is 30000000000000000000', '{"event_1":"paid in transaction 0x704932e06ac0de6cebe56f6ab460cd731568d416af8117536ef407989ef902e4, block 18"}', NULL, 1798738505369059, NULL, NULL, '', '');
INSERT INTO public.ledger_migrations VALUES
	(1, 0, true, '2026-12-31 17:35:03.86897'),
	(2, 1, true, '2026-12-31 17:35:03.879807'),
	(3, 2, true, '2026-12-31 17:35:03.954292'),
	(4, 3, true, '2026-12-31 17:35:03.987453');
INSERT INTO public.ledger_read_blocks VALUES
	(1, 4, '\xae70e750419f4427bbf80d2a97f80193fe60c5ac96255abfa78e6b8b3348ca6a', 0, false, '\x8408f04ff90401b90244f90241a04649da37395512c7f804e94bfd6d713ebcc0d3fb7bc32cbb3dd7a4fe0417e545a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0a930d68557446a3b16f7b06ee3ad53e59e9c77933dd7df83920cc6b81a7adb53a092b5b8c054e551e1c6938dce3de24f59c8e493c295cb3baa445c6d32fd9e0af7a0f0f4f3f5deb88ccf2167ccd850d098ae5b0647637bac77a4b327c3a070612f86b9010015760002150aa601000004192b0020190b080000442e0d000408402e0e00aa01009e92006a60000048426f0000013a1200c880048477359400830109288469623f4180a0cce0d53eaf318d9e09524a7c0005d229dfeb7ca1f56e751f377234e3e579421f881142a08427f09f81a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e01004cf901b7b901b4f901b1822080b901ab02f901a701019100b91dad9e0d012e0100fe9f01fe9f01ee9f012d9ff03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a02e0c014a01000401a02e15004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 6, '\xc52f12018bcf4c5408aa512df27a65c8777aaf7fa7586724424ca854ea600833', 0, false, '\x8208f04ff903ffb90243f90240a0d7b9781df1dd2d1466edba2e5f3c513f938b0d318cf66078fe4e13cf258c7b19a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f069a09773354b50cab89837de951eac2ebc136d805419b7d2f985c9cb2d8c4ce5862ea07fe0d1475c6f2d26682524eb79bc17b2be028eb1719fda6d2f078850f37b83f9a0c6630ae73e801042ec48050cdd42648adb94722247d1c48a147c95b84d7818bcb9010004000000057a00020506e2010000202e3a0000402e0d000008320e00aa01003a920000015e3b006a60000008423400054600801917c88006847735940082c65c8469623f4180a08bb5572b7007388ca37c749a355e4062590d9730c0414f85fb0e04e41ddb583088000d3da0841e9494e1a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d3062010064f901b6b901b3f901b0822080b901aa02f901a60182c65cb90100fe9d01fe9d01fe9d01fe9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a062700109010402a0090809014c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 8, '\x5247e2ddd432119a66ca200bb5010af322433922faff19cb01f527e6fe446bf1', 0, false, '\x8208f04ff903ffb90243f90240a0e8fa25232bfc229db7450c0c9c451fe03685fe392c9f947fa265bcc4a1438a06a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0ce925488d647a2775942dd48cb886304acc0f58e6e857b70d77f57e8df472f02a0a4a2c0294233663fe25186e94fdc2db8727dd76739367a45444e2c8ff54e6ff8a0f8891e9f8ef30568f1a79d6266616ca6775a9356325f37db9207082143c8c136b9010015760002150a8201004e2b0000202e360000402e0d000008320e00aa01004e6700090100800907000009696a60000008112915010001150a0901c88008847735940082c65c8469623f4180a0364cd5144d5e48be3b73d05b8761ad96af5bf93bd70cde3b77df22002210867a88000939a80084176a03bba056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a0000d315e01005cf901b6b901b3f901b0822080b901aa02f901a60182c65cb91dab660b014201004e2b00fe9d01fe9d01de9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a0421a0136010000033298014c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 10, '\x9844df6b026d35d429077706a22bdd25ee921e3ee9dc6b1ec37c333d387452ef', 0, false, '\x8208f04ff903ffb90243f90240a07379136cc142ba5e264495b420db9b50ab40f1c6837d627038f086b293b270a1a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a08edef61106177c69ff3c069d93afcd80aa438e00ba22ea6eb38d4b99e6cd14f4a04aa96b378f2ae2869cb24159bb55cc591dba40a21ca1f083b8310189b36dd4fda039a0560d5311049db12cc5e9fff5f4cc631cb4454167d9c5ce4331a10fcff9c5b9010015760002150ad2010000202e36000040190d080800081d0eb201007692001971426000008015670008150a1101000111090d01c8800a847735940082c65c8469623f4180a018253ba7d02db758e967f4d035c7e1178e4f7cf5671d75a49e14fe3702baae5d88000d3aa08411ed5d32a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d306201005cf901b6b901b3f901b0822080b901aa02f901a60182c65cb91dab760b01820100392c0400002e2f01fe9d01fe9d017e9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a001ec6a01000404a02e1d004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 11, '\x745810c2b1af85faa69ea67fcb1ced0aa8871a16d3c5227af74543d251c51bb9', 0, false, '\xcb04f04ff90248b90244f90241a09844df6b026d35d429077706a22bdd25ee921e3ee9dc6b1ec37c333d387452efa01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a032988f48ee097fe373ff383bf09ea10579109e9391abc2ee89622850828fe4dea0465f8ec63eb7f8e1f95ea014e306b0b99422079e09c0f28f16fa93776c4ce3d7a09a1ea81ee52cc2f3e5eece93d793070fd4a61ef22161bdb7a5a2b9975d697601b9010015760002150aa601000004012b0010010536010005181101040840110a0501008005065e01000c10000008111c969200044000016001044a010046170000013a2600c8800b84773594008303cd278469623f4180a096027f012832f44a7efcd93e74eb7919a74bc67ccd6ba392175923c0c0a6948b881142a0840fafb901a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 12, '\x7dd8df44821bed91be24f5c3e9080f2335a21524a3dd277cfde71914a46e2b2c', 0, false, '\x8208f04ff903ffb90243f90240a0745810c2b1af85faa69ea67fcb1ced0aa8871a16d3c5227af74543d251c51bb9a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0a569d7fd50b114e8f935ae17213283ffebee57a91fb04f8829c130534e2694f7a08cfd4f505bfd16c952a87a3b7ba42fa48db9e6574577005d46d524b9c8cd59e7a0a59904452545d226ec88b9ba291167ea17ef34ed0fc46f1bf6fbdb0901e38fc8b9010015760002150aba010000100530002005060d0100400d0805010008320e007a01000c1000000811239e92006a6000154c15010001150a0901c8800c847735940082c65c8469623f4180a0b09a07c0ecc3ebaba6c9c6f35e95115ec7b165a392dcc6b822d4f08b1974d9b188000939a800840db9e1e5a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a0000d315e01005cf901b6b901b3f901b0822080b901aa02f901a60182c65cb91dab9e0b01420100fe9d01fe9d01f69d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a0420c0136010000053298014c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 13, '\xd36c45850038003bcebfbc73fcf253e453a5dc264ad71af325443b49c6b2b010', 0, false, '\xcb04f04ff90248b90244f90241a07dd8df44821bed91be24f5c3e9080f2335a21524a3dd277cfde71914a46e2b2ca01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a021a369ca9beb2ce71aa83a743130095d13583109da9d83b05f3f34f0744ba564a0ec01eba51e6cfe35097b0c6f5058698220d9df5b65372c47a9d3fdb40b4ef55ea0601b4d3e5cbfb2b02c3ca1f4f9d258389626c6d44dfb2d44193c91588812eb47b9010015760002150a86010000040d2311083e0100321800040840321f000080320e000101322e001d017e92000008052c044000016001044a010046170000013a2600c8800d84773594008303cd278469623f4180a079f8b0df94ff2104c79ec4681f64b154e2ccc75a1d06d65f68ae4640a042fdc2881142a0840c02ab5fa056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 14, '\xc640625ca3b86e42d48860b0342344a76e966faf4d2b1b3340e67b98cdf518ca', 0, false, '\x8208f04ff903ffb90243f90240a0d36c45850038003bcebfbc73fcf253e453a5dc264ad71af325443b49c6b2b010a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0909d2d3737174ac3589377cd4d80d78281b26f7f5d5e57fc8125a217c9ced14ea07130d7506051cbfc57442eb951176c0434a2020f6d1e0ac9d79b3396203b4ae4a0f98f07a81eba4cd5dc3b5b63f35f5edb73463fa95d75cde64da5d87473d7eab6b901003e7600920100000446260000202e130000402e0d003a0e004601004a4e00000001150002462b0032010000080d0e326e00320d001523010100100105420100c8800e847735940082b8d78469623f4180a0b75de3c7e845c1fd6f54bf1e5df2daf5ac427d50ec3992335ae8db6e455f2c2388000d44a0840a826e77a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d3062010060f901b6b901b3f901b0822080b901aa02f901a60182b8d7b9016232007201004a4f01fe9d01fe9d01de9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a07225010c000006a02e21004890f79bf6eb2c4f870365e785982e1f101e93b93621001d0120015af1d78b58c40000'),
	(1, 15, '\x7319b41b903e5245cf4f6bb0777503d037cddccba56b979787d9419d5738eff2', 0, false, '\xcb04f04ff90248b90244f90241a0c640625ca3b86e42d48860b0342344a76e966faf4d2b1b3340e67b98cdf518caa01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f069a0fc3e8897a66585a89d2dc7cc80cb1097b51a3067be2bcbdc6ccee21529a46140a0981bf39a20a6f1ecd0e5ad7e50a44f69ea77a360079727e8fb80090ac5277feca049d1fa73e9e26517807a69b84c178cd11cd17a7d43e71ade0e1fcecf45c83117b90100040000003e7a00fe010005010020154600400d0a00010d080400001d1d62010008010002361c001d3f3601000160196e8e5e00008001260901c8800f8477359400830187818469623f4180a0b26f85f09ee58b9f671ba0750fea1d8244d586a0e380b8a3ab7a34b4f51f0e2f880939a8000084093224bca056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 17, '\x107c5b1f476ee9cf38a5b75f82832d5f51a475a6b9e6c5918ac7ac92b67e45fd', 0, false, '\xcb04f04ff90248b90244f90241a0504c0ed0d951f5ae04e34e56c8b7ddb47b42708d6a7550e463f5bbc3d35cd297a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f069a0ddafafb878364b3d959113d0e7073b100958a5b8e466ae50ec6e26ed1c58de09a029f9ff45febe5b3b4700ba4e6a5feb5fb6d3053769dbd09a3ce898eeb5f7686da0e4787f0ac255ec72835d954554f4aeeeedb01e560a111b1063631480f44d39ceb9010004000000057a000205068a010000103a240000203a10003e01000408403212000080320e006e01003a92000001562c00044000016001043a010056300005161d84c8801184773594008303cd278469623f4180a09162a52413fa473c9eefc4ccb9dc96c660e2d72fd322570f9bb9f35f1bf31cfb881168a084070a6c81a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 18, '\x47bf7c2344a14d89dc7363b8451990d4d9041645d42dcbfb954ceb533cb9d64c', 0, false, '\x8408f04ff90401b90244f90241a0107c5b1f476ee9cf38a5b75f82832d5f51a475a6b9e6c5918ac7ac92b67e45fda01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0be3fdea108bcdca263acc1757fbecc8fecc24b9951495666e9c82d55cb1bef63a0b9143db18fda63e1cf68f19c9e5e7b80725ec7589ef5fe600afc0c878c63d361a0d37def531256093c61a8ab5df7d38865646729ba14032ffb5a6c0184ba63bd35b9010015760002150a7a010000103a20000020051009060d0100400d0805010008320e00aa01009e92005a6000100100000008426f0001162e0100c880128477359400830109288469623f4180a0c07ab4910387d49adf6930fa370a852b42b9b9a2bba0e11cd4bca7b3351a999988113fa08406292d50a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e01004cf901b7b901b4f901b1822080b901ab02f901a701019100b91dad9e0d01fe9f01fe9f01fe9f013a9f01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a05e70010d010407a00d0905014c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120018493fba64ef00000'),
	(1, 20, '\x901d4c05165447b8fdcbb725772f62f2571c23303f8e6d4f4071fa20f14f612a', 0, false, '\xcb04f04ff90248b90244f90241a04264feb5b0370e42d9776c2bacd6ad7edfe74e33036c84b5433bf47f513f1acba01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f069a060b20147c2fdea35f2bf1ddc185dcb742ecbcf90d51dc0bedc0f726701e22ad6a0686494f61427062fa308f2552de80693c34d7d941913a5dc869666e36c7ae21ea0ca34fcfbf307e212f6216c218d5cfd39b7514159c950e7f70c40e14000ef6a74b9010004000000057a000205069a010000809a28000101040840010615013e3b003e100019013a92000001191a1d01084040000160010492010005461d74c8801484773594008303cd278469623f4180a049d47b496b53c7ddde829febbda4d44b5f5a1c883d047b3239597d468460f061881168a08404b78ae2a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 21, '\xd37ca851d17c720e56cb905228540c7d4e1d5bd8597daaf2f846db78102c9774', 0, false, '\x8208f04ff903ffb90243f90240a0901d4c05165447b8fdcbb725772f62f2571c23303f8e6d4f4071fa20f14f612aa01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0880f9e83d2acb66978c1b4820cf56ccc83f5b670fc2c89e1a14a742e5abf1909a0a3d751726ff9e49efa57bf85992d3c2a3a92edea52711984279f3259e15a2e94a05d3af2a8b0988d479a6ba7d39a3f6cdb27881e588881bd3c44f4ae5b89a1efdeb9010015760002150a8a0100008042240000202e120000402e0d000008320e00420100464b00110192920004400001035e0100000842190000013a1200c88015847735940082c65c8469623f4180a039dd1c9811271a99b9883309a37425af6ce66784915554c70100722ce004722288000d42a0840420a327a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d306201005cf901b6b901b3f901b0822080b901aa02f901a60182c65cb91dab920b011101465201fe9d01fe9d01de9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a0310f5a01000408a02e19004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d012001a055690d9db80000'),
	(1, 22, '\xec9966fff7dd1b925eab296617628e22d5ce88ec9391ca11120c33a4d51e39eb', 0, false, '\x8208f04ff903ffb90243f90240a0d37ca851d17c720e56cb905228540c7d4e1d5bd8597daaf2f846db78102c9774a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0ff6e737c891244fc8bdccf7091666999cbb9018a5f4a466e3c73a002d2774a3da0ce8b3133c4ec9f4d89e81b84c90c9c2cf535e15b3eb90ed61ea58b1a81f2991ea088215b60b42a0bd858c0f1aad26b8f15b4ea72477cd9378197c5b4b2aa8eaa61b9010015760002150aba010000100530002005060d0100400d0805010008320e007a01000c1000000811239e92006a6000154c15010001150a0901c8801684773594008285d984698b1dc080a0442d966c64c7f4c8471f47d028a0db57b9298b34ff51881fab54ff001efa1ac888000939a80084039c907aa056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a0000d315e01005cf901b6b901b3f901b0822080b901aa02f901a6018285d9b91dab9e0b01420100fe9d01fe9d01f69d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a0420c0136010000053298014c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000');
INSERT INTO public.ledger_recent_blocks VALUES
	(1, 0, '\x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2'),
	(1, 1, '\x5b3fc6a036795f80fbb06227440c9630d447bf5eb5f1eb4c1e055afb5cc04988'),
	(1, 2, '\x597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9'),
	(1, 23, '\x54318bb4b985dd108d3e9c727ac49ea8fc3d21be4b9b45d8bf8df6218cf613ca'),
	(1, 24, '\x2781ef0d9d030451e1e45c0afda2f2db78014cf0bb32a4521db753e8847b7c11'),
	(1, 25, '\xbb56999b92f6dfac0afc18dc20689e5eadb61bf707c8ba9ce0a7783bdad0a6d3');
INSERT INTO public.ledger_scans VALUES
	(1, 1, '\x84625445c198f3f85ffb1e878d00947a61245c5f92aa9a5d06529955fa60095e', 'http://127.0.0.1:41253'),
	(1, 2, '\x9c57d963aaa33f2f93a8d0f126da972ad8e26575108518a2c45864441cf9daee', 'http://127.0.0.1:41253');
INSERT INTO public.ledger_totals VALUES
	(1, 'day', '2026-01-10', 8, 8, 0, 0, 0, 5, 3, 0, 130000000000000000000, 0, 78000000000000000000),
	(1, 'all', '', 8, 8, 0, 0, 0, 5, 3, 0, 130000000000000000000, 0, 78000000000000000000),
	(1, 'bounty', '01:1', 6, 6, 0, 0, 0, 4, 2, 0, 100000000000000000000, 0, 50000000000000000000),
	(1, 'bounty', '01:2', 2, 2, 0, 0, 0, 1, 1, 0, 30000000000000000000, 0, 28000000000000000000),
	(1, 'contributor', '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 8, 8, 0, 0, 0, 5, 3, 0, 130000000000000000000, 0, 78000000000000000000);
INSERT INTO public.ledger_webhooks VALUES
	(1, 'wh_daa0f3cde712e77b', 27);
INSERT INTO public.river_job VALUES
	(1, 'completed', 1, 1, '2026-12-31 17:35:09.383784+00', '2026-12-31 17:35:09.372128+00', '2026-12-31 17:35:09.396821+00', '2026-12-31 17:35:09.372128+00', 1, '{"lease": 1, "ledger": 1}', '{host_2026_12_31T17_35_09_355113}', NULL, 'download', '{}', 'downloads_1', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES
	('main', 1, '2026-12-31 17:35:04.640157+00'),
	('main', 2, '2026-12-31 17:35:04.651672+00'),
	('main', 3, '2026-12-31 17:35:04.668694+00'),
	('main', 4, '2026-12-31 17:35:04.67381+00'),
	('main', 5, '2026-12-31 17:35:04.682319+00'),
	('main', 6, '2026-12-31 17:35:04.702814+00'),
	('main', 7, '2026-12-31 17:35:06.049286+00'),
	('main', 8, '2026-12-31 17:35:06.079339+00');
INSERT INTO public.river_queue VALUES
	('downloads_1', '2026-12-31 17:35:06.088197+00', '{}', NULL, '2026-12-31 17:35:09.360349+00');
SELECT pg_catalog.setval('public.ledger_call_audit_id_seq', 1, false);
SELECT pg_catalog.setval('public.ledger_deployments_id_seq', 5, true);
SELECT pg_catalog.setval('public.ledger_leases_id_seq', 1, true);
SELECT pg_catalog.setval('public.ledger_migrations_id_seq', 4, true);
SELECT pg_catalog.setval('public.ledger_rescans_id_seq', 1, false);
SELECT pg_catalog.setval('public.river_job_id_seq', 1, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
ALTER TABLE ONLY public.ledger_bookmarks
    ADD CONSTRAINT ledger_bookmarks_pkey PRIMARY KEY (deployment_id, name);
ALTER TABLE ONLY public.ledger_call_audit
    ADD CONSTRAINT ledger_call_audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_changes
    ADD CONSTRAINT ledger_changes_pkey PRIMARY KEY (deployment_id, "position");
ALTER TABLE ONLY public.ledger_datasets
    ADD CONSTRAINT ledger_datasets_pkey PRIMARY KEY (deployment_id, dataset_id);
ALTER TABLE ONLY public.ledger_deployments
    ADD CONSTRAINT ledger_deployments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_evidence
    ADD CONSTRAINT ledger_evidence_pkey PRIMARY KEY (deployment_id, dataset_id, number);
ALTER TABLE ONLY public.ledger_findings
    ADD CONSTRAINT ledger_findings_pkey PRIMARY KEY (deployment_id, id);
ALTER TABLE ONLY public.ledger_leases
    ADD CONSTRAINT ledger_leases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_migrations
    ADD CONSTRAINT ledger_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_operator_keys
    ADD CONSTRAINT ledger_operator_keys_pkey PRIMARY KEY (address);
ALTER TABLE ONLY public.ledger_operators
    ADD CONSTRAINT ledger_operators_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.ledger_read_blocks
    ADD CONSTRAINT ledger_read_blocks_pkey PRIMARY KEY (deployment_id, block_number, epoch, block_hash);
ALTER TABLE ONLY public.ledger_recent_blocks
    ADD CONSTRAINT ledger_recent_blocks_pkey PRIMARY KEY (deployment_id, block_number);
ALTER TABLE ONLY public.ledger_rescans
    ADD CONSTRAINT ledger_rescans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ledger_scans
    ADD CONSTRAINT ledger_scans_pkey PRIMARY KEY (deployment_id, number);
ALTER TABLE ONLY public.ledger_shards
    ADD CONSTRAINT ledger_shards_pkey PRIMARY KEY (deployment_id, dataset_id, fingerprint, shard);
ALTER TABLE ONLY public.ledger_totals
    ADD CONSTRAINT ledger_totals_pkey PRIMARY KEY (deployment_id, dimension, key);
ALTER TABLE ONLY public.ledger_webhooks
    ADD CONSTRAINT ledger_webhooks_pkey PRIMARY KEY (deployment_id, name);
ALTER TABLE ONLY public.ledger_call_receipts
    ADD CONSTRAINT one_receipt_for_each_call UNIQUE (operator, call_id);
ALTER TABLE ONLY public.ledger_call_receipts
    ADD CONSTRAINT one_receipt_for_each_signing PRIMARY KEY (address, nonce);
ALTER TABLE ONLY public.ledger_deployments
    ADD CONSTRAINT one_row_for_each_deployment UNIQUE (chain_id, registry);
ALTER TABLE ONLY public.ledger_events
    ADD CONSTRAINT one_row_for_each_observation PRIMARY KEY (deployment_id, block_number, log_index, tx_index, block_hash, variant);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
CREATE INDEX artifact_work ON public.ledger_datasets USING btree (deployment_id, artifact_due) WHERE (artifact_due IS NOT NULL);
CREATE INDEX bounty_events ON public.ledger_events USING btree (deployment_id, bounty_id) WHERE (kind = 'bounty_created'::text);
CREATE INDEX call_receipts_by_expiry ON public.ledger_call_receipts USING btree (operator, expires_at);
CREATE INDEX chain_work ON public.ledger_datasets USING btree (deployment_id, chain_due) WHERE (chain_due IS NOT NULL);
CREATE INDEX changes_by_payment_time ON public.ledger_changes USING btree (deployment_id, payment_time) WHERE (payment_time IS NOT NULL);
CREATE INDEX datasets_by_bounty ON public.ledger_datasets USING btree (deployment_id, bounty_id, dataset_id);
CREATE INDEX datasets_by_contributor ON public.ledger_datasets USING btree (deployment_id, contributor, dataset_id);
CREATE INDEX datasets_by_status ON public.ledger_datasets USING btree (deployment_id, status, dataset_id);
CREATE INDEX events_by_dataset ON public.ledger_events USING btree (deployment_id, dataset_id);
CREATE INDEX events_by_transaction ON public.ledger_events USING btree (tx_tag);
CREATE INDEX findings_by_dataset ON public.ledger_findings USING btree (deployment_id, dataset_id);
CREATE UNIQUE INDEX one_open_finding_for_each_cause ON public.ledger_findings USING btree (deployment_id, source, cause) WHERE (resolved_at IS NULL);
CREATE INDEX open_bounties ON public.ledger_totals USING btree (deployment_id) WHERE ((dimension = 'bounty'::text) AND ((((submissions - payments) - rejected) <> 0) OR (pending > 0)));
CREATE INDEX open_findings ON public.ledger_findings USING btree (deployment_id, id) WHERE (resolved_at IS NULL);
CREATE INDEX refused_calls_by_key ON public.ledger_call_audit USING btree (address, decided_at) WHERE (NOT accepted);
CREATE INDEX rival_events ON public.ledger_events USING btree (deployment_id) WHERE (standing = 'conflicting'::text);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX submissions_by_arweave_id ON public.ledger_events USING btree (arweave_tag) WHERE (arweave_tag IS NOT NULL);
CREATE INDEX submissions_by_digest ON public.ledger_events USING btree (digest_tag) WHERE (digest_tag IS NOT NULL);
CREATE INDEX unlogged_payments ON public.ledger_datasets USING btree (deployment_id) WHERE (reason = 'payment_log_missing'::text);
ALTER TABLE ONLY public.ledger_bookmarks
    ADD CONSTRAINT ledger_bookmarks_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_call_audit
    ADD CONSTRAINT ledger_call_audit_address_fkey FOREIGN KEY (address) REFERENCES public.ledger_operator_keys(address);
ALTER TABLE ONLY public.ledger_call_audit
    ADD CONSTRAINT ledger_call_audit_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_call_receipts
    ADD CONSTRAINT ledger_call_receipts_address_fkey FOREIGN KEY (address) REFERENCES public.ledger_operator_keys(address);
ALTER TABLE ONLY public.ledger_call_receipts
    ADD CONSTRAINT ledger_call_receipts_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_findings
    ADD CONSTRAINT ledger_findings_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_leases
    ADD CONSTRAINT ledger_leases_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_operator_keys
    ADD CONSTRAINT ledger_operator_keys_operator_fkey FOREIGN KEY (operator) REFERENCES public.ledger_operators(name);
ALTER TABLE ONLY public.ledger_rescans
    ADD CONSTRAINT ledger_rescans_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_scans
    ADD CONSTRAINT ledger_scans_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
ALTER TABLE ONLY public.ledger_webhooks
    ADD CONSTRAINT ledger_webhooks_deployment_id_fkey FOREIGN KEY (deployment_id) REFERENCES public.ledger_deployments(id);
