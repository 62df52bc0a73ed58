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
	(1, 'rota', '{"began":"2026-12-31T17:34:52.681784507Z","after":null,"resting":true,"debt":0,"reckoned":"2026-12-31T17:34:59.34444669Z"}');
INSERT INTO public.ledger_call_audit OVERRIDING SYSTEM VALUE VALUES
	(1, '\x7371d2350622f4c3e0dcc7ebc80a925188a20122', 1, '\x0100000000000000000000000000000000000000000000000000000000000000', 'reverify', 'done', true, 1, 1798738495357637);
INSERT INTO public.ledger_call_receipts VALUES
	('\x7371d2350622f4c3e0dcc7ebc80a925188a20122', '\x917dc7f3111314aeeea7846b4ca65ffeee0d3c20c9d4978bebdbc335fc9da0d1', 'on-call', '\x0100000000000000000000000000000000000000000000000000000000000000', 1, 'reverify', '\xd3ee6e3332327903ce7e7114d075eeab1ab9776920fe21471434ec5287248833', 1798738495357637, 4952338495357637, '{"done":{"action":"reverify","call_id":"0x0100000000000000000000000000000000000000000000000000000000000000","operator":"on-call","decided_at":"2026-12-31T17:34:55Z","result":{"queued":true}}}');
INSERT INTO public.ledger_changes VALUES
	(1, 1, 'dataset.verifying', 1798738493034254, 1, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046402, NULL),
	(1, 2, 'artifact.verified', 1798738493100474, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 3, 'settlement.final', 1798738493120057, 1, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046402, NULL),
	(1, 4, 'dataset.verifying', 1798738493944601, 2, 'verifying', 'finality_pending', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, 8, 1768046403, NULL),
	(1, 5, 'dataset.rejected', 1798738493944601, 3, 'rejected', 'rejected', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, NULL, NULL),
	(1, 6, 'dataset.pending', 1798738493944601, 4, 'pending', 'awaiting_payment', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, NULL, NULL),
	(1, 7, 'dataset.verifying', 1798738493944601, 5, 'verifying', 'finality_pending', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, 13, 1768046403, NULL),
	(1, 8, 'dataset.verifying', 1798738493944601, 6, 'verifying', 'finality_pending', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, 15, 1768046403, NULL),
	(1, 9, 'dataset.pending', 1798738493944601, 7, 'pending', 'awaiting_payment', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, NULL, NULL),
	(1, 10, 'dataset.pending', 1798738493944601, 8, 'pending', 'awaiting_payment', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, NULL, NULL),
	(1, 11, 'artifact.verified', 1798738494073497, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"2","bounty_id":"1","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc","data_sha256":"0xeed708bfcc103818abb0b1331feb5b85879ddbcc13f74939bb86b01fb7ccdde1","arweave_tx_id":"Y7Lja4kO-rB0N9B3to-_LQ0SUaefNoBMto8h5R2JPTo","status":"final","reason":"","amount":"25000000000000000000","archived":true,"finalized_at":"2026-12-31T17:34:54Z","submission":{"block_number":7,"block_hash":"0x9af7ab2e4954a2ce00de021ed123737c0f400e2d22e90d6a255e1bf5f70e4f35","tx_hash":"0x939beaa5ed902fb2bb1e6d6f52bb80811e0f0e045b63c3b89bbd9d4629ab317f","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":{"block_number":8,"block_hash":"0xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1","tx_hash":"0x54d99303e2cf4a2940c9d96026e30cf21cd3341e7ef3f711dba622ba872296fb","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"checks":{"lineage":{"result":"pass","detail":"one submission and one later payment, to the same contributor","time":"2026-12-31T17:34:53Z"},"finality":{"result":"pass","detail":"the payment''s block is final, and is the canonical one at its height","time":"2026-12-31T17:34:54Z"},"receipt":{"result":"pass","detail":"the transaction succeeded, and its receipt holds this log from the registry","time":"2026-12-31T17:34:54Z"},"inclusion":{"result":"pass","detail":"the block''s receipts hash to its receiptsRoot, and its header to its hash","time":"2026-12-31T17:34:54Z"},"state":{"result":"pass","detail":"the contract says Paid, with the submitted bounty, digest, storage id and contributor","time":"2026-12-31T17:34:54Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:53Z"},"artifact":{"result":"pass","detail":"manifest and every shard with the committed digests","time":"2026-12-31T17:34:54Z"}},"next_try_at":null}'),
	(1, 12, 'settlement.final', 1798738494073497, 2, 'final', '', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, 8, 1768046403, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"2","bounty_id":"1","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc","data_sha256":"0xeed708bfcc103818abb0b1331feb5b85879ddbcc13f74939bb86b01fb7ccdde1","arweave_tx_id":"Y7Lja4kO-rB0N9B3to-_LQ0SUaefNoBMto8h5R2JPTo","status":"final","reason":"","amount":"25000000000000000000","archived":true,"finalized_at":"2026-12-31T17:34:54Z","submission":{"block_number":7,"block_hash":"0x9af7ab2e4954a2ce00de021ed123737c0f400e2d22e90d6a255e1bf5f70e4f35","tx_hash":"0x939beaa5ed902fb2bb1e6d6f52bb80811e0f0e045b63c3b89bbd9d4629ab317f","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":{"block_number":8,"block_hash":"0xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1","tx_hash":"0x54d99303e2cf4a2940c9d96026e30cf21cd3341e7ef3f711dba622ba872296fb","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"checks":{"lineage":{"result":"pass","detail":"one submission and one later payment, to the same contributor","time":"2026-12-31T17:34:53Z"},"finality":{"result":"pass","detail":"the payment''s block is final, and is the canonical one at its height","time":"2026-12-31T17:34:54Z"},"receipt":{"result":"pass","detail":"the transaction succeeded, and its receipt holds this log from the registry","time":"2026-12-31T17:34:54Z"},"inclusion":{"result":"pass","detail":"the block''s receipts hash to its receiptsRoot, and its header to its hash","time":"2026-12-31T17:34:54Z"},"state":{"result":"pass","detail":"the contract says Paid, with the submitted bounty, digest, storage id and contributor","time":"2026-12-31T17:34:54Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:53Z"},"artifact":{"result":"pass","detail":"manifest and every shard with the committed digests","time":"2026-12-31T17:34:54Z"}},"next_try_at":null}'),
	(1, 13, 'artifact.verified', 1798738494073497, 8, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"8","bounty_id":"1","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8","data_sha256":"0xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46","arweave_tx_id":"fWZpwvwWrxEbQAILPluLc3ZBrInAtcxiuH9m0QV0efs","status":"pending","reason":"awaiting_payment","amount":null,"archived":true,"finalized_at":null,"submission":{"block_number":17,"block_hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97","tx_hash":"0xf5e93549738cdc90bec61e28a91e9f9dbc31de8fec9e31cc54a49b26c5e82b69","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":null,"checks":{"lineage":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"finality":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"receipt":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"inclusion":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"state":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:53Z"},"artifact":{"result":"pass","detail":"plain file with the committed digest","time":"2026-12-31T17:34:54Z"}},"next_try_at":null}'),
	(1, 14, 'finding.opened', 1798738494073497, 4, NULL, NULL, 1, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","id":"1","kind":"artifact_too_large","dataset_id":"4","detail":"over the limit of 550 bytes; raise --max-artifact-size to check it","next_step":"If the size is real, the operator should raise --max-artifact-size and run `arcv-indexer reverify`.","evidence":{"arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","gateways":"http://127.0.0.1:43571"},"opened_at":"2026-12-31T17:34:54Z","resolved_at":null,"acknowledged_at":null}'),
	(1, 15, 'finding.opened', 1798738494073497, 5, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","id":"2","kind":"artifact_mismatch","dataset_id":"5","detail":"the 35 bytes signed under this id have SHA-256 0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7, not the committed digest","next_step":"If it is unpaid, validators should not pay it. If the mismatch is proven, the sponsor should take it up with the bundler; if not, the operator should add an independent --gateway.","evidence":{"arweave_tx_id":"EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg","data_sha256":"0xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","gateways":"http://127.0.0.1:43571","served_sha256":"0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7"},"proven":true,"opened_at":"2026-12-31T17:34:54Z","resolved_at":null,"acknowledged_at":null}'),
	(1, 16, 'finding.opened', 1798738494073497, 7, NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","id":"3","kind":"artifact_mismatch","dataset_id":"7","detail":"the 26 bytes signed under this id have SHA-256 0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c, not the committed digest","next_step":"If it is unpaid, validators should not pay it. If the mismatch is proven, the sponsor should take it up with the bundler; if not, the operator should add an independent --gateway.","evidence":{"arweave_tx_id":"QnluTYW_23kOW1REyOX13aStQ_5G9cIa9cQgXceiNoY","data_sha256":"0x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451","gateways":"http://127.0.0.1:43571","served_sha256":"0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c"},"proven":true,"opened_at":"2026-12-31T17:34:54Z","resolved_at":null,"acknowledged_at":null}'),
	(1, 17, 'settlement.disputed', 1798738494130942, 5, 'disputed', 'artifact_mismatch', NULL, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, 13, 1768046403, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"5","bounty_id":"1","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc","data_sha256":"0xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","arweave_tx_id":"EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg","status":"disputed","reason":"artifact_mismatch","amount":"25000000000000000000","archived":null,"finalized_at":null,"submission":{"block_number":12,"block_hash":"0x61a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260","tx_hash":"0xe71ee6c59bd35550f5f0f0ee2d4c9db973407c6605cd4f9df92b250abfac47ee","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":{"block_number":13,"block_hash":"0x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f","tx_hash":"0x675e4eb93fb7c7b1c01db390fbbc0c044e85c9fc2dc56f9d36e7a28711ee762c","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"checks":{"lineage":{"result":"pass","detail":"one submission and one later payment, to the same contributor","time":"2026-12-31T17:34:53Z"},"finality":{"result":"pass","detail":"the payment''s block is final, and is the canonical one at its height","time":"2026-12-31T17:34:54Z"},"receipt":{"result":"pass","detail":"the transaction succeeded, and its receipt holds this log from the registry","time":"2026-12-31T17:34:54Z"},"inclusion":{"result":"pass","detail":"the block''s receipts hash to its receiptsRoot, and its header to its hash","time":"2026-12-31T17:34:54Z"},"state":{"result":"pass","detail":"the contract says Paid, with the submitted bounty, digest, storage id and contributor","time":"2026-12-31T17:34:54Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:53Z"},"artifact":{"result":"fail","detail":"the 35 bytes signed under this id have SHA-256 0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7, not the committed digest","time":"2026-12-31T17:34:54Z"}},"next_try_at":null}'),
	(1, 18, 'dataset.confirming', 1798738494482683, 8, 'confirming', 'awaiting_finality', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 21, 1770724800, NULL),
	(1, 19, 'finding.acknowledged', 1798738494850774, 5, NULL, NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 20, 'payment.orphaned', 1798738495702357, 8, NULL, NULL, NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 21, 1770724800, NULL),
	(1, 21, 'dataset.pending', 1798738495702357, 8, 'pending', 'awaiting_payment', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, NULL, NULL),
	(1, 22, 'dataset.verifying', 1798738495747331, 8, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 22, 1770728400, NULL),
	(1, 23, 'dataset.confirming', 1798738495774922, 9, 'confirming', 'awaiting_finality', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 26, 1770728400, NULL),
	(1, 24, 'artifact.verified', 1798738495832645, 4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"4","bounty_id":"1","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","status":"pending","reason":"awaiting_payment","amount":null,"archived":true,"finalized_at":null,"submission":{"block_number":11,"block_hash":"0xd092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795f","tx_hash":"0xed699b0db30f5cad6ecba44233d9c1f8cae3cc2c4461c032edd87ddb97e0fd9b","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":null,"checks":{"lineage":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"finality":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"receipt":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"inclusion":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"state":{"result":"pending","detail":"not paid yet","time":"2026-12-31T17:34:53Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:53Z"},"artifact":{"result":"pass","detail":"plain file with the committed digest","time":"2026-12-31T17:34:55Z"}},"next_try_at":null}'),
	(1, 25, 'artifact.verified', 1798738495832645, 9, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"9","bounty_id":"1","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8","data_sha256":"0x2011f15261b39dfeb9bdf0a5a72e0814121a4acefaff99a62637d19827fe4ce1","arweave_tx_id":"4uTeTE5fT9537dEFvJ2xyrdCxxi3WKiOoBlNCSAInqU","status":"confirming","reason":"awaiting_finality","amount":"25000000000000000000","archived":true,"finalized_at":null,"submission":{"block_number":25,"block_hash":"0xde851b789fa6fbda4cc7d04d064b408763d8a3212204e5bc8018b9752739de70","tx_hash":"0xe4a4272e3a343099a36bcad57e2f1b56600903bb679cf78ad207618f1caa0074","tx_index":0,"log_index":0,"time":"2026-02-10T13:00:00Z"},"payment":{"block_number":26,"block_hash":"0x5527a2c78558577b5b0cedf37a6656819da422f4ed7e69422eecec19de5a4424","tx_hash":"0x538f5b2da3e8d1a5d18e87e74baf97a6bcff1fa9a5ffba48162225e5bd984daa","tx_index":0,"log_index":0,"time":"2026-02-10T13:00:00Z"},"checks":{"lineage":{"result":"pass","detail":"one submission and one later payment, to the same contributor","time":"2026-12-31T17:34:55Z"},"finality":{"result":"pending","detail":"waits for its block to be final","time":"2026-12-31T17:34:55Z"},"receipt":{"result":"pending","detail":"waits for its block to be final","time":"2026-12-31T17:34:55Z"},"inclusion":{"result":"pending","detail":"waits for its block to be final","time":"2026-12-31T17:34:55Z"},"state":{"result":"pending","detail":"waits for its block to be final","time":"2026-12-31T17:34:55Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:55Z"},"artifact":{"result":"pass","detail":"plain file with the committed digest","time":"2026-12-31T17:34:55Z"}},"next_try_at":null}'),
	(1, 26, 'finding.resolved', 1798738495832645, 4, NULL, NULL, 1, NULL, NULL, NULL, NULL, NULL, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","id":"1","kind":"artifact_too_large","dataset_id":"4","detail":"over the limit of 550 bytes; raise --max-artifact-size to check it","next_step":"If the size is real, the operator should raise --max-artifact-size and run `arcv-indexer reverify`.","evidence":{"arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","gateways":"http://127.0.0.1:43571"},"opened_at":"2026-12-31T17:34:54Z","resolved_at":"2026-12-31T17:34:55Z","acknowledged_at":null}'),
	(1, 27, 'settlement.final', 1798738495852180, 8, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 22, 1770728400, '{"chain_id":31337,"registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","dataset_id":"8","bounty_id":"1","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8","data_sha256":"0xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46","arweave_tx_id":"fWZpwvwWrxEbQAILPluLc3ZBrInAtcxiuH9m0QV0efs","status":"final","reason":"","amount":"25000000000000000000","archived":true,"finalized_at":"2026-12-31T17:34:55Z","submission":{"block_number":17,"block_hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97","tx_hash":"0xf5e93549738cdc90bec61e28a91e9f9dbc31de8fec9e31cc54a49b26c5e82b69","tx_index":0,"log_index":0,"time":"2026-01-10T12:00:03Z"},"payment":{"block_number":22,"block_hash":"0x496947fb5d3f631e5f70ca19dff5487e8696116802f4657c1e1babdcaddbb741","tx_hash":"0x91ee32f9499458126e83e5e31fdefad4eb6a53aabd2d4f2cd4cf104542caab1a","tx_index":0,"log_index":0,"time":"2026-02-10T13:00:00Z"},"checks":{"lineage":{"result":"pass","detail":"one submission and one later payment, to the same contributor","time":"2026-12-31T17:34:55Z"},"finality":{"result":"pass","detail":"the payment''s block is final, and is the canonical one at its height","time":"2026-12-31T17:34:55Z"},"receipt":{"result":"pass","detail":"the transaction succeeded, and its receipt holds this log from the registry","time":"2026-12-31T17:34:55Z"},"inclusion":{"result":"pass","detail":"the block''s receipts hash to its receiptsRoot, and its header to its hash","time":"2026-12-31T17:34:55Z"},"state":{"result":"pass","detail":"the contract says Paid, with the submitted bounty, digest, storage id and contributor","time":"2026-12-31T17:34:55Z"},"transfer":{"result":"skipped","detail":"only Arc logs native transfers","time":"2026-12-31T17:34:55Z"},"artifact":{"result":"pass","detail":"plain file with the committed digest","time":"2026-12-31T17:34:54Z"}},"next_try_at":null}');
INSERT INTO public.ledger_datasets VALUES
	(1, 1, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x2f80da84aa9de33795acadb4f010604f63d9a550f7b2409293993b778e33c720', 'RqgWkAJv7pKY99ACT40gOH8wI-BpsOqohdO681dvAMw', 25000000000000000000, 3, '\x4ee1da1442b8ce3bb42510888a5d0e4d37824b779c54b8a6b5d0d2c0987d409f', '\x149985ec76eaef5032c88bba20dac5441de50d2ff1827ae52e419d94752b1454', 0, 1768046402, 4, '\x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 0, 1768046402, 6074140811130860705, -2450160869448952421, 'final', '', 'pppppsp', true, 1798738493120057, false, false, NULL, 0, false, NULL, 0, false),
	(1, 3, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\x96b18e2a7c8f472164b92020fefa4d7a941b5b1d3ef136fc02564c1f9008367a', 'hwwxmOjRqjpcVu_oT7pyv5wcx7_5VhbFb3bdVrLtmPE', NULL, 9, '\x8f48b370ae24f4ae534141e1db2a302fca7933e8444b46719dc74669db899037', '\x070967610399f5db55bc65e78d2a16a4828d948e4734854603187bbd481107b7', 0, 1768046403, NULL, NULL, NULL, NULL, NULL, 4169460684393895635, 385867162624387533, 'rejected', 'rejected', 'sssspss', NULL, 1798738493944601, false, false, NULL, 0, false, NULL, 0, false),
	(1, 2, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\xeed708bfcc103818abb0b1331feb5b85879ddbcc13f74939bb86b01fb7ccdde1', 'Y7Lja4kO-rB0N9B3to-_LQ0SUaefNoBMto8h5R2JPTo', 25000000000000000000, 7, '\x9af7ab2e4954a2ce00de021ed123737c0f400e2d22e90d6a255e1bf5f70e4f35', '\x939beaa5ed902fb2bb1e6d6f52bb80811e0f0e045b63c3b89bbd9d4629ab317f', 0, 1768046403, 8, '\xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1', '\x54d99303e2cf4a2940c9d96026e30cf21cd3341e7ef3f711dba622ba872296fb', 0, 1768046403, 9018917173131293990, 677529814049226543, 'final', '', 'pppppsp', true, 1798738494073497, false, false, NULL, 0, false, NULL, 0, false),
	(1, 4, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747', 'wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY', NULL, 11, '\xd092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795f', '\xed699b0db30f5cad6ecba44233d9c1f8cae3cc2c4461c032edd87ddb97e0fd9b', 0, 1768046403, NULL, NULL, NULL, NULL, NULL, -6523477602334542173, -1004175307282254390, 'pending', 'awaiting_payment', 'wwwwwsp', true, 1798738493944601, false, false, NULL, 0, false, NULL, 0, false),
	(1, 5, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d', 'EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg', 25000000000000000000, 12, '\x61a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260', '\xe71ee6c59bd35550f5f0f0ee2d4c9db973407c6605cd4f9df92b250abfac47ee', 0, 1768046403, 13, '\x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f', '\x675e4eb93fb7c7b1c01db390fbbc0c044e85c9fc2dc56f9d36e7a28711ee762c', 0, 1768046403, 5656713080382308572, -3127640807469502650, 'disputed', 'artifact_mismatch', 'pppppsf', NULL, 1798738494130942, false, true, NULL, 0, false, NULL, 0, false),
	(1, 7, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451', 'QnluTYW_23kOW1REyOX13aStQ_5G9cIa9cQgXceiNoY', NULL, 16, '\x6aaf7c6f6f943e83b26a4b85d1f6e9e72b27fc90e5ff848af583cb55c95a917a', '\x240d75428e7f4bc00a82502d5ebaf1ac690d1d8bb3437b0d2f353b6ddd608e9b', 0, 1768046403, NULL, NULL, NULL, NULL, NULL, 1371940105629752398, -8339146036043583721, 'pending', 'awaiting_payment', 'wwwwwsf', NULL, 1798738493944601, false, true, NULL, 0, false, NULL, 0, false),
	(1, 9, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x2011f15261b39dfeb9bdf0a5a72e0814121a4acefaff99a62637d19827fe4ce1', '4uTeTE5fT9537dEFvJ2xyrdCxxi3WKiOoBlNCSAInqU', 25000000000000000000, 25, '\xde851b789fa6fbda4cc7d04d064b408763d8a3212204e5bc8018b9752739de70', '\xe4a4272e3a343099a36bcad57e2f1b56600903bb679cf78ad207618f1caa0074', 0, 1770728400, 26, '\x5527a2c78558577b5b0cedf37a6656819da422f4ed7e69422eecec19de5a4424', '\x538f5b2da3e8d1a5d18e87e74baf97a6bcff1fa9a5ffba48162225e5bd984daa', 0, 1770728400, -2038128507244669816, 7705778648584817533, 'confirming', 'awaiting_finality', 'pwwwwsp', true, 1798738495774922, false, false, NULL, 0, false, NULL, 0, false),
	(1, 8, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46', 'fWZpwvwWrxEbQAILPluLc3ZBrInAtcxiuH9m0QV0efs', 25000000000000000000, 17, '\xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97', '\xf5e93549738cdc90bec61e28a91e9f9dbc31de8fec9e31cc54a49b26c5e82b69', 0, 1768046403, 22, '\x496947fb5d3f631e5f70ca19dff5487e8696116802f4657c1e1babdcaddbb741', '\x91ee32f9499458126e83e5e31fdefad4eb6a53aabd2d4f2cd4cf104542caab1a', 0, 1770728400, 318205856356524556, -5937144274850542182, 'final', '', 'pppppsp', true, 1798738495852180, false, false, NULL, 0, false, NULL, 0, false),
	(1, 6, 1, '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', '\x376cf9e1bee3df0a3f4210af1310c0f446559fa9ccab3e73a0d7d0117e1641e0', 'r123R8aMVfDA0ICNdXiJ9pgi90j5kHa4mFiQ6KK5_EI', 25000000000000000000, 14, '\x3ea96f7aa67734ced0e694247a262452b23a3403529c06b955978d1e602fd4e5', '\x42d4208da2b69f1bec88703a674b7f18b639f11314030d4686603e06cdb2fe4b', 0, 1768046403, 15, '\x01a21f6de57657668686651653bb70367f47e1f23f92f1b5b0a5f87873e68278', '\xa7194467ade9ca34e4aa8e1067c4bf1aa48aad8c30775ee1d114eaf00d5c71d1', 0, 1768046403, 8072662472156907102, -8305908146384522778, 'verifying', 'artifact_unavailable', 'pppppsw', NULL, 1798738493944601, false, false, NULL, 0, false, 1798738507878763, 4, false);
INSERT INTO public.ledger_deployments OVERRIDING SYSTEM VALUE VALUES
	(1, 31337, '0x5fbdb2315678afecb367f032d93f642f64180aa3', '{"chain_id":31337,"genesis":"0x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2","registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","policy":{"finality":"finalized","no_inclusion":false,"require_archived":false,"status_enum":"none,pending,paid,rejected"},"selectors":"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43"}', '{"rules":{"off":["transfer"],"stall_after":86400000000000}}', '{}', 0, 0, 26, 1770728400, 26, '\x5527a2c78558577b5b0cedf37a6656819da422f4ed7e69422eecec19de5a4424', 24, '\x25ad89e61009944c0846e61938787a88cbf902131603a8ff2ec7ec6541542ba1', 1770728400, 24, 1770728400, NULL, 27, 3, 6, 1, 0, 1798738501299599, 1798738495774922, 1798738495911143);
INSERT INTO public.ledger_events VALUES
	(1, 2, '\xa3134330d2d952cfc3c350feb10bed4e08e98846d9955e87038cceec9fc0a8ab', 0, 0, 0, 'canonical', 'bounty_created', '\xcb020f12e19b7a32170b9c1927dbfe2624477452869a0bcac564e956b4e5b769', 1768046401, NULL, 1, '\xf39fd6e51aad88f6f4ce6ab8827279cfffb92266', 25000000000000000000, 100, NULL, NULL, NULL, -3818472960287868366, NULL, NULL, 1, 1798738492293309),
	(1, 3, '\x4ee1da1442b8ce3bb42510888a5d0e4d37824b779c54b8a6b5d0d2c0987d409f', 0, 0, 0, 'canonical', 'submitted', '\x149985ec76eaef5032c88bba20dac5441de50d2ff1827ae52e419d94752b1454', 1768046402, 1, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x2f80da84aa9de33795acadb4f010604f63d9a550f7b2409293993b778e33c720', '\x527167576b414a7637704b5939394143543430674f483877492d4270734f716f68644f3638316476414d77', NULL, 1484364802849173328, -6262003708987963191, 8575710788553169423, 2, 1798738493034254),
	(1, 4, '\x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f', 0, 0, 0, 'canonical', 'paid', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 1768046402, 1, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -4099702455133435724, NULL, NULL, 2, 1798738493034254),
	(1, 7, '\x9af7ab2e4954a2ce00de021ed123737c0f400e2d22e90d6a255e1bf5f70e4f35', 0, 0, 0, 'canonical', 'submitted', '\x939beaa5ed902fb2bb1e6d6f52bb80811e0f0e045b63c3b89bbd9d4629ab317f', 1768046403, 2, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\xeed708bfcc103818abb0b1331feb5b85879ddbcc13f74939bb86b01fb7ccdde1', '\x59374c6a61346b4f2d7242304e394233746f2d5f4c513053556165664e6f424d746f38683552324a50546f', NULL, -7810391130367840334, -1677985586819604421, 638613770646502762, 3, 1798738493944601),
	(1, 8, '\xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1', 0, 0, 0, 'canonical', 'paid', '\x54d99303e2cf4a2940c9d96026e30cf21cd3341e7ef3f711dba622ba872296fb', 1768046403, 2, NULL, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, NULL, NULL, NULL, NULL, 6114079614031579689, NULL, NULL, 3, 1798738493944601),
	(1, 9, '\x8f48b370ae24f4ae534141e1db2a302fca7933e8444b46719dc74669db899037', 0, 0, 0, 'canonical', 'submitted', '\x070967610399f5db55bc65e78d2a16a4828d948e4734854603187bbd481107b7', 1768046403, 3, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\x96b18e2a7c8f472164b92020fefa4d7a941b5b1d3ef136fc02564c1f9008367a', '\x687777786d4f6a52716a706356755f6f543770797635776378375f35566862466233626456724c746d5045', NULL, 507050099425801691, -9162527859867639289, 4124166612554181206, 3, 1798738493944601),
	(1, 10, '\xde5cdfe2cd7c7edec627214b32b59b0a89e343ba667059b7c296e8807d5bacf5', 0, 0, 0, 'canonical', 'rejected', '\x36fb5973fbe288c3223e64c8456446ad932f6b3ca95c96b1fb9e425da511fc2c', 1768046403, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 3961858651884521667, NULL, NULL, 3, 1798738493944601),
	(1, 11, '\xd092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795f', 0, 0, 0, 'canonical', 'submitted', '\xed699b0db30f5cad6ecba44233d9c1f8cae3cc2c4461c032edd87ddb97e0fd9b', 1768046403, 4, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747', '\x777966736b76564c43463047797630595941655434464c355864733738664a624f36677849556966777659', NULL, -1339368931025003347, 2432976496849490105, -538217099046376680, 3, 1798738493944601),
	(1, 12, '\x61a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260', 0, 0, 0, 'canonical', 'submitted', '\xe71ee6c59bd35550f5f0f0ee2d4c9db973407c6605cd4f9df92b250abfac47ee', 1768046403, 5, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d', '\x4549565752436866764e6e725f32557273504b493272385245646d436d6c6f5456764564534e447a596567', NULL, -1792741865249614512, -5579252325393598557, 8528368054718228571, 3, 1798738493944601),
	(1, 13, '\x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f', 0, 0, 0, 'canonical', 'paid', '\x675e4eb93fb7c7b1c01db390fbbc0c044e85c9fc2dc56f9d36e7a28711ee762c', 1768046403, 5, NULL, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, NULL, NULL, NULL, NULL, 7448477391262304177, NULL, NULL, 3, 1798738493944601),
	(1, 14, '\x3ea96f7aa67734ced0e694247a262452b23a3403529c06b955978d1e602fd4e5', 0, 0, 0, 'canonical', 'submitted', '\x42d4208da2b69f1bec88703a674b7f18b639f11314030d4686603e06cdb2fe4b', 1768046403, 6, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\x376cf9e1bee3df0a3f4210af1310c0f446559fa9ccab3e73a0d7d0117e1641e0', '\x723132335238614d566644413049434e6458694a3970676939306a356b4861346d466951364b4b355f4549', NULL, 4815509694258257691, -8909719384818809373, 5010394434925372355, 3, 1798738493944601),
	(1, 15, '\x01a21f6de57657668686651653bb70367f47e1f23f92f1b5b0a5f87873e68278', 0, 0, 0, 'canonical', 'paid', '\xa7194467ade9ca34e4aa8e1067c4bf1aa48aad8c30775ee1d114eaf00d5c71d1', 1768046403, 6, NULL, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 25000000000000000000, NULL, NULL, NULL, NULL, -6406013782867719628, NULL, NULL, 3, 1798738493944601),
	(1, 16, '\x6aaf7c6f6f943e83b26a4b85d1f6e9e72b27fc90e5ff848af583cb55c95a917a', 0, 0, 0, 'canonical', 'submitted', '\x240d75428e7f4bc00a82502d5ebaf1ac690d1d8bb3437b0d2f353b6ddd608e9b', 1768046403, 7, 1, '\x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', NULL, NULL, '\x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451', '\x516e6c755459575f32336b4f57315245794f583133615374515f35473963496139635167586365694e6f59', NULL, 2597861488781642688, 7545408228235461727, -4994723494562648844, 3, 1798738493944601),
	(1, 17, '\xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97', 0, 0, 0, 'canonical', 'submitted', '\xf5e93549738cdc90bec61e28a91e9f9dbc31de8fec9e31cc54a49b26c5e82b69', 1768046403, 8, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46', '\x66575a7077767757727845625141494c506c754c63335a4272496e41746378697548396d30515630656673', NULL, -726991275256128368, 2559211128617615601, 6376416526315092507, 3, 1798738493944601),
	(1, 21, '\xeb6ad88b44207e2c52e528af8a580c52494b6430d7e5a76d09447cc4019f6322', 0, 0, 0, 'orphaned', 'paid', '\xb8ac0a570ef4182ead34020649f23452c291052e303f77a9adb8d7433e84c2dd', 1770724800, 8, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -5139721705707268050, NULL, NULL, 4, 1798738494482683),
	(1, 22, '\x496947fb5d3f631e5f70ca19dff5487e8696116802f4657c1e1babdcaddbb741', 0, 0, 0, 'canonical', 'paid', '\x91ee32f9499458126e83e5e31fdefad4eb6a53aabd2d4f2cd4cf104542caab1a', 1770728400, 8, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -7931345847490160622, NULL, NULL, 5, 1798738495747331),
	(1, 25, '\xde851b789fa6fbda4cc7d04d064b408763d8a3212204e5bc8018b9752739de70', 0, 0, 0, 'canonical', 'submitted', '\xe4a4272e3a343099a36bcad57e2f1b56600903bb679cf78ad207618f1caa0074', 1770728400, 9, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x2011f15261b39dfeb9bdf0a5a72e0814121a4acefaff99a62637d19827fe4ce1', '\x34755465544535665439353337644546764a32787972644378786933574b694f6f426c4e435341496e7155', NULL, -1971407657382956903, -1956731307161075954, -5807431782479599859, 6, 1798738495774922),
	(1, 26, '\x5527a2c78558577b5b0cedf37a6656819da422f4ed7e69422eecec19de5a4424', 0, 0, 0, 'canonical', 'paid', '\x538f5b2da3e8d1a5d18e87e74baf97a6bcff1fa9a5ffba48162225e5bd984daa', 1770728400, 9, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, 6021131478399242661, NULL, NULL, 6, 1798738495774922);
INSERT INTO public.ledger_evidence VALUES
	(1, 1, 1, 'artifact', '\xddff47abb5eed59b58912774db11eb66a567239faa32e1dd32e18864b454f938', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:43571"],"size":19,"archived":true,"time":"2026-12-31T17:34:53Z"}'),
	(1, 1, 2, 'chain', '\x544baee2b32874a108608f73ed09e20d0ddd180d63d702843326e1d6da71d9ee', 4, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":4,"hash":"0x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x2f80da84aa9de33795acadb4f010604f63d9a550f7b2409293993b778e33c720","arweave_tx_id":"RqgWkAJv7pKY99ACT40gOH8wI-BpsOqohdO681dvAMw","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":4,"hash":"0x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:53Z"}'),
	(1, 2, 1, 'chain', '\x7d29a1627b29352680e151017f959475a306dcb480a41957c9b8ff1e88482876', 8, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xeed708bfcc103818abb0b1331feb5b85879ddbcc13f74939bb86b01fb7ccdde1","arweave_tx_id":"Y7Lja4kO-rB0N9B3to-_LQ0SUaefNoBMto8h5R2JPTo","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"},"reward":"25000000000000000000"},"proved":[{"number":8,"hash":"0xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 3, 1, 'chain', '\x39dce666d64156d3ebb45f206d77ba83d4733cd96fc760231b7932cae459b49b', 10, false, '{"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"rejected","bounty_id":"1","data_sha256":"0x96b18e2a7c8f472164b92020fefa4d7a941b5b1d3ef136fc02564c1f9008367a","arweave_tx_id":"hwwxmOjRqjpcVu_oT7pyv5wcx7_5VhbFb3bdVrLtmPE","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"}},"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 4, 1, 'chain', '\xa577f3aefca1f6a3d3f8493aef88db8aceb4b9e5905493815ae2c603201cd7d1', 11, false, '{"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"pending","bounty_id":"1","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"}},"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 5, 1, 'chain', '\x4e80ae93787e40dc11bfcd6428a79cd451624dd34b8b475e2533aa4836b4f3f0', 13, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","arweave_tx_id":"EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"},"reward":"25000000000000000000"},"proved":[{"number":13,"hash":"0x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 6, 1, 'chain', '\x7007dbbf648a065e317e91f73dd3d6ddbc66e3593c6e13864c25325c996c8d12', 15, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x376cf9e1bee3df0a3f4210af1310c0f446559fa9ccab3e73a0d7d0117e1641e0","arweave_tx_id":"r123R8aMVfDA0ICNdXiJ9pgi90j5kHa4mFiQ6KK5_EI","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"},"reward":"25000000000000000000"},"proved":[{"number":15,"hash":"0x01a21f6de57657668686651653bb70367f47e1f23f92f1b5b0a5f87873e68278"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 7, 1, 'chain', '\x130a1c41d92c5c4e7b77a95f2cec886707d9936ab3eda2a7435dfd9ca70d0b33', 16, false, '{"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"pending","bounty_id":"1","data_sha256":"0x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451","arweave_tx_id":"QnluTYW_23kOW1REyOX13aStQ_5G9cIa9cQgXceiNoY","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"}},"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 8, 1, 'chain', '\xd8c27d8035068d1e80c1cfb48ec2401ba30098ffcc7aa7c2e621636a08da2035', 17, false, '{"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"pending","bounty_id":"1","data_sha256":"0xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46","arweave_tx_id":"fWZpwvwWrxEbQAILPluLc3ZBrInAtcxiuH9m0QV0efs","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"}},"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 2, 2, 'artifact', '\x096711c6b323ff2f3ad1ec680c6904f4a60c2bb3efa77a40d777d67f631c3151', NULL, false, '{"outcome":"verified","detail":"manifest and every shard with the committed digests","gateways":["http://127.0.0.1:43571"],"size":504,"shards":2,"archived":true,"time":"2026-12-31T17:34:54Z"}'),
	(1, 4, 2, 'artifact', '\xf21073e0dd38f5ca65b72ad5f63682a006c165f52b12f90bdb8af9f73a19abf0', NULL, false, '{"outcome":"too_large","detail":"over the limit of 550 bytes; raise --max-artifact-size to check it","gateways":["http://127.0.0.1:43571"],"time":"2026-12-31T17:34:54Z"}'),
	(1, 5, 2, 'artifact', '\xd4986341adc3af46a1ed4423f8e0934afa6c5cc0bf919e71244bfa2c2e841843', NULL, false, '{"outcome":"mismatch_proven","detail":"the 35 bytes signed under this id have SHA-256 0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7, not the committed digest","gateways":["http://127.0.0.1:43571"],"served_sha256":"0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7","time":"2026-12-31T17:34:54Z"}'),
	(1, 6, 2, 'artifact', '\x8cbb7c8c25ba31e623b3a90085d4b8bb06d5680dceac2caf3a487e1e37542540', NULL, false, '{"outcome":"inconclusive","detail":"http://127.0.0.1:43571 does not have it (404)","gateways":["http://127.0.0.1:43571"],"time":"2026-12-31T17:34:54Z"}'),
	(1, 7, 2, 'artifact', '\x8c4566dce783ef179392584fcaac24320a2c50798bd6e9a45a2f21d73881e389', NULL, false, '{"outcome":"mismatch_proven","detail":"the 26 bytes signed under this id have SHA-256 0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c, not the committed digest","gateways":["http://127.0.0.1:43571"],"served_sha256":"0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c","time":"2026-12-31T17:34:54Z"}'),
	(1, 8, 2, 'artifact', '\xad9b06bd054a0d9abe76010f6c6fa07a66cf3a9a365eb7ebebbd872d5aecacd9', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:43571"],"size":47,"archived":true,"time":"2026-12-31T17:34:54Z"}'),
	(1, 5, 3, 'chain', '\x4e80ae93787e40dc11bfcd6428a79cd451624dd34b8b475e2533aa4836b4f3f0', 13, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","arweave_tx_id":"EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"},"reward":"25000000000000000000"},"proved":[{"number":13,"hash":"0x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f"},{"number":12,"hash":"0x61a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 7, 3, 'chain', '\x130a1c41d92c5c4e7b77a95f2cec886707d9936ab3eda2a7435dfd9ca70d0b33', 16, false, '{"state":{"block":{"number":17,"hash":"0xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97"},"record":{"status":"pending","bounty_id":"1","data_sha256":"0x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451","arweave_tx_id":"QnluTYW_23kOW1REyOX13aStQ_5G9cIa9cQgXceiNoY","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"}},"proved":[{"number":16,"hash":"0x6aaf7c6f6f943e83b26a4b85d1f6e9e72b27fc90e5ff848af583cb55c95a917a"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:54Z"}'),
	(1, 4, 3, 'artifact', '\xf21073e0dd38f5ca65b72ad5f63682a006c165f52b12f90bdb8af9f73a19abf0', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:43571"],"size":636,"archived":true,"time":"2026-12-31T17:34:55Z"}'),
	(1, 9, 1, 'artifact', '\x6af06cda9ab00b7df3118e2f2e95683c78b4cfddd0ec8450dda3841ae9727c3f', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:43571"],"size":13,"archived":true,"time":"2026-12-31T17:34:55Z"}'),
	(1, 4, 4, 'chain', '\xa577f3aefca1f6a3d3f8493aef88db8aceb4b9e5905493815ae2c603201cd7d1', 11, false, '{"state":{"block":{"number":24,"hash":"0x25ad89e61009944c0846e61938787a88cbf902131603a8ff2ec7ec6541542ba1"},"record":{"status":"pending","bounty_id":"1","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","contributor":"0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc"}},"proved":[{"number":11,"hash":"0xd092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795f"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:55Z"}'),
	(1, 8, 3, 'chain', '\x046a7e8a5994620cb4988d75ebe55ba7e58ed12df0ca918205e2225b887dc0d3', 22, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":24,"hash":"0x25ad89e61009944c0846e61938787a88cbf902131603a8ff2ec7ec6541542ba1"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0xe590021893529af952fc7eb47ae6295d5bd506e5ef9e439be1859166bda1bf46","arweave_tx_id":"fWZpwvwWrxEbQAILPluLc3ZBrInAtcxiuH9m0QV0efs","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":22,"hash":"0x496947fb5d3f631e5f70ca19dff5487e8696116802f4657c1e1babdcaddbb741"}],"endpoint":"http://127.0.0.1:35557","time":"2026-12-31T17:34:55Z"}');
INSERT INTO public.ledger_findings VALUES
	(1, 3, 'dataset', 'artifact_mismatch', 7, 'artifact_mismatch 7 mismatch_proven 0x8c4566dce783ef179392584fcaac24320a2c50798bd6e9a45a2f21d73881e389', 'the 26 bytes signed under this id have SHA-256 0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c, not the committed digest', '{"arweave_tx_id":"QnluTYW_23kOW1REyOX13aStQ_5G9cIa9cQgXceiNoY","data_sha256":"0x7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451","gateways":"http://127.0.0.1:43571","served_sha256":"0x68b9fd4e5c2e5f85c72dd6c28f88f4b485a2600cc2e06c1e221822cb2f80aa7c"}', true, 1798738494073497, NULL, NULL, '', ''),
	(1, 2, 'dataset', 'artifact_mismatch', 5, 'artifact_mismatch 5 mismatch_proven 0xd4986341adc3af46a1ed4423f8e0934afa6c5cc0bf919e71244bfa2c2e841843', 'the 35 bytes signed under this id have SHA-256 0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7, not the committed digest', '{"arweave_tx_id":"EIVWRChfvNnr_2UrsPKI2r8REdmCmloTVvEdSNDzYeg","data_sha256":"0xef2d127de37b942baad06145e54b0c619a1f22327b2ebbcfbec78f5564afe39d","gateways":"http://127.0.0.1:43571","served_sha256":"0x721678037bc16190d9bbd523393726aa75bd929c7da47381ed45f2c13d6048c7"}', true, 1798738494073497, NULL, 1798738494850774, 'treasurer', 'the sponsor has been told'),
	(1, 1, 'dataset', 'artifact_too_large', 4, 'artifact_too_large 4 too_large 0xf21073e0dd38f5ca65b72ad5f63682a006c165f52b12f90bdb8af9f73a19abf0', 'over the limit of 550 bytes; raise --max-artifact-size to check it', '{"arweave_tx_id":"wyfskvVLCF0Gyv0YYAeT4FL5Xds78fJbO6gxIUifwvY","data_sha256":"0x5d38df7596e2dd64f7a936287c65739d24fbf0d24b97026626317c82639fb747","gateways":"http://127.0.0.1:43571"}', NULL, 1798738494073497, 1798738495832645, NULL, '', '');
INSERT INTO public.ledger_migrations VALUES
	(1, 0, true, '2026-12-31 17:34:52.162191'),
	(2, 1, true, '2026-12-31 17:34:52.171965'),
	(3, 2, true, '2026-12-31 17:34:52.218524'),
	(4, 3, true, '2026-12-31 17:34:52.230923');
INSERT INTO public.ledger_operator_keys VALUES
	('\x7371d2350622f4c3e0dcc7ebc80a925188a20122', 'on-call', 1798738495143344, NULL),
	('\xf000000000000000000000000000000000000000', 'former', 1798738495204768, 1798738495264410);
INSERT INTO public.ledger_operators VALUES
	('former', 0, 0),
	('on-call', 20818, 1);
INSERT INTO public.ledger_read_blocks VALUES
	(1, 4, '\x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f', 0, false, '\x8408f04ff90401b90244f90241a04ee1da1442b8ce3bb42510888a5d0e4d37824b779c54b8a6b5d0d2c0987d409fa01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a07d63806e59888c125d4df5f9ea9a9cb3f45df0740b143453ff474a55892184d7a092b5b8c054e551e1c6938dce3de24f59c8e493c295cb3baa445c6d32fd9e0af7a0f0f4f3f5deb88ccf2167ccd850d098ae5b0647637bac77a4b327c3a070612f86b9010015760002150aa601000004192b0020190b080000442e0d000408402e0e00aa01009e92006a60000048426f0000013a1200c880048477359400830109288469623f4280a065a7b0b05ee86c6d7927e7844547de3fb1899d45b114f098102a7fdb18d1ca94881142a08427f09f81a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e01004cf901b7b901b4f901b1822080b901ab02f901a701019100b91dad9e0d012e0100fe9f01fe9f01ee9f012d9ff03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a02e0c014a01000401a02e15004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000'),
	(1, 8, '\xc36ecf39b264aed33092872cb6059cf49853a2faa890e0b1644726104b8b48d1', 0, false, '\x8208f04ff903ffb90243f90240a09af7ab2e4954a2ce00de021ed123737c0f400e2d22e90d6a255e1bf5f70e4f35a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f069a0cdc7aa30eeb4f84f26f9d15be46704685f96de49d41d2c018c7fd642a10f4eb3a0fbf2247ea8a448d101cb0846f88f18fba15891539f5fd5672aa8ce2d815b2a6ea0c7ba9006c0b951d645211a4347eaf04d1114565c7ee28c679b9e9ecf2458b14bb90100040000003e7a00a201000010192a0020190b080000402e0d003a0e000008321c006e01000002191d015e0001190f360100366e003201005a6d0000801925c88008847735940082c65c8469623f4380a08783597d8c89da9698595bfe4ad09e32002d40f6a2f5faff28b41e5bb82dfd9688000d3da0841769c1fda056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d3062010064f901b6b901b3f901b0822080b901aa02f901a60182c65cb90100fe9d01fe9d01fe9d01fe9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a062700109010402a0090809014c3c44cdddb6a900fa2b585dd299e03d12fa4293bc3221001d0120015af1d78b58c40000'),
	(1, 13, '\x2847c5a50556c8a5945c409f64e289351fcec50f6e8e7f80dd620e02f1e2e72f', 0, false, '\x8208f04ff903ffb90243f90240a061a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0bf949240f09f13878e5963af4698557f6f24e54ca76c9b59ad9a93a3175a3d14a08d6f8451d22d9fee4887f4e3761b1ee57ab5ca065f1fcfb0f277b2ad2b3f8fcea0ffbb0eb6b0c6621188ab752bbab91231d57c418754d9a6a835d12c0d803099cbb901003e7600b201000010012e0505040020010b1101004011090501360e00000805145e0100041000192100021925325e003e0100366000320100766d000101c8800d847735940082d91c8469623f4380a07582112b35ae76f487672132fe91e4073f68a495b9299d1d09e75a2a1c27ec9788000137b0000000840c029c04a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a000012e6a010060f901b6b901b3f901b0822080b901aa02f901a60182d91cb9016a34008a010025980505363f01362f01360e00763001fe9d01c29d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a07a230100053298014c3c44cdddb6a900fa2b585dd299e03d12fa4293bc3221001d0120015af1d78b58c40000'),
	(1, 15, '\x01a21f6de57657668686651653bb70367f47e1f23f92f1b5b0a5f87873e68278', 0, false, '\x8208f04ff903ffb90243f90240a03ea96f7aa67734ced0e694247a262452b23a3403529c06b955978d1e602fd4e5a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0498c31dab83f57b62b752c43f9f71a0552537b69d0130d7f8c41f0c14b0958f3a0271ad4c986daaa4fc367232f495a190757af5b004a69d18678e70f66885a0d95a04d14cc63669a96c1bbc1f91f0426889ca691baf8c4a41b802765810cfe54734bb901003e760092010000040d2600100d080c0000002001051101004011090501360e00000805142e0100114e3e010000021911325e001101114a3660003201001123660100c8800f847735940082d91c8469623f4380a0d2c8384c6e9b1d583034ef2529aa66c6748043856d87e544311575191830033288000d4da08409321836a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d3062010060f901b6b901b3f901b0822080b901aa02f901a60182d91cb901623200720100314ffe9d01fe9d01ee9d012d9df03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a07225010c000006a02e21004c3c44cdddb6a900fa2b585dd299e03d12fa4293bc3221001d0120015af1d78b58c40000'),
	(1, 12, '\x61a001c2d7e00d8daaef6a04e2837c50ef65cf1c18b5938115ca3fd7abd81260', 0, false, '\xcb04f04ff90248b90244f90241a0d092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795fa01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0535868c72a6aade0fea31d4cd675d36a72870aafb45eed6a0d2c3a79c0b584d9a04f095a07b85776a41c68dbd9b01cbacc50877467a09e8d2025459a21f65b7621a03f4e08121ba71b6e192379e9b24055b4a551764086fa150bead46da73945aa0bb901003e7600b201000014012e001001053601000004320f000040320e000088320e003e01000c1000000811140002110908000020190b3e01000040056036640015015a17001d01c8800c847735940083038a4f8469623f4380a0970b38b4a6aaccd3e54024876c9e70bb412b05fa3bef462e86761b6920dcc69088113ea0840db9b90fa056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 16, '\x6aaf7c6f6f943e83b26a4b85d1f6e9e72b27fc90e5ff848af583cb55c95a917a', 0, false, '\xcb04f04ff90248b90244f90241a001a21f6de57657668686651653bb70367f47e1f23f92f1b5b0a5f87873e68278a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a045ef80791094b691b655cf7387c5ee6581e4fff4da272a9db1d498f89f90c6b2a0b505bddddf6b075cb4dac34a17c2b5c428c561d45a50b90e46b0fdf0d26fca3ca09e51d44044ff340daedfb32588ce85fca9b33979b3949679565171c584a8c954b901003e7600860100001019230014010b002001053601000004320f000040320e000088320e006e01000002191d4a64001101004005603664000501080100004e17003a0100c88010847735940083038a4f8469623f4380a0e3239b7b986ebc40c29e428be7f2ef742fb943b555fe4cdee7cd7c4d4d5625f5881142a084080bd960a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 11, '\xd092e7e78e9a33cca79ceda69cec830c6a5bdc0ca68e76c83ffcc07f570a795f', 0, false, '\xcb04f04ff90248b90244f90241a0de5cdfe2cd7c7edec627214b32b59b0a89e343ba667059b7c296e8807d5bacf5a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0f01699f007a31163874062e4d76fe8bc3ffcd15332bf4621fe1419b275be285fa0face635b4b90ad34722a8812f58352f73c5c21ebd945182f28726ffeada20eaba0b8097a0e747667558fc410c0188d2246bc870731746f9129786ffa7ed672f858b901003e7600b2010000145a2e00000419180c08000040190e0c000000880105920100000219260020190b110111130040056032640000801124361700520100c8800b84773594008303cd1b8469623f4380a03478f3fdb864198da382a8a20c956dcdb3fe50ee524319b6f2aa020d6e93213e881148a0840faf8a57a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e010000c0'),
	(1, 22, '\x496947fb5d3f631e5f70ca19dff5487e8696116802f4657c1e1babdcaddbb741', 0, false, '\x8208f04ff903ffb90243f90240a082f0328dbd34a07a51c7cf1961f1a5302754f3510002cdf04ab0982a483020c0a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000001d03f069f000000001a0306810e4d87844d01183f2b3475006ab19e3acef189d6f0d0e768e329b170c1ca0a90bb5e02e2235f442d60e381cac6127525824eedeaad108c348ddf0650a2033a01a54442aa9a66217becad412d414b8186569a4c88275318a3485b5569d5f8c03b90119750002190b860100008042230000202e120000402e0d000008320e00420100464b00110192920004400001035e0100000842190000013a1200c88016847735940082d91c84698b2bd080a002c8757918bf125c8854b05c153079126d498fa1b57f8bc13b6d442fe80b30eb88000d42a0840328f453a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a00d306201005cf901b6b901b3f901b0822080b901aa02f901a60182d91cb91dab920b011101465201fe9d01fe9d01de9d01f03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a0310f5a01000408a02e19004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000');
INSERT INTO public.ledger_recent_blocks VALUES
	(1, 0, '\x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2'),
	(1, 1, '\x8d86735c3b27689ff7ccfb363220b44cd04dbdd9fdf9dd0b7cd785e5728a2955'),
	(1, 2, '\xa3134330d2d952cfc3c350feb10bed4e08e98846d9955e87038cceec9fc0a8ab'),
	(1, 4, '\x2765202a3bf7fb2729d8bcc3d688396340b48f22ffd7bc6e17bc9d026ddef24f'),
	(1, 5, '\xfaec09e130a5c0aa82cb28df337df215895abcd9f9f08a657d69e9626537b2b0'),
	(1, 6, '\x335352f9f6e6925ff6b96c63c2138828461e0b1d656966c3aa83672259e888d5'),
	(1, 17, '\xd00496d14dcc7b1fade2fbf626f4276cf9df5888c5d95031f8b5fbc3d665ac97'),
	(1, 18, '\x927fe414855545a862c872c469ed383d3c2e928f18305e9759adb95e97dc299a'),
	(1, 19, '\xf93bae9ddfd7657160b15c9a3c2fe4c203b6ba217c5e4bf262280a88a6456b2a'),
	(1, 20, '\xdeaaf2434f4d44c43e13a04e6516ba2f412b1684faf6a524ef106571e43ab6f9'),
	(1, 24, '\x25ad89e61009944c0846e61938787a88cbf902131603a8ff2ec7ec6541542ba1'),
	(1, 25, '\xde851b789fa6fbda4cc7d04d064b408763d8a3212204e5bc8018b9752739de70'),
	(1, 26, '\x5527a2c78558577b5b0cedf37a6656819da422f4ed7e69422eecec19de5a4424');
INSERT INTO public.ledger_scans VALUES
	(1, 1, '\x84625445c198f3f85ffb1e878d00947a61245c5f92aa9a5d06529955fa60095e', 'http://127.0.0.1:35557'),
	(1, 2, '\x6bb593629e56d08b4ca30b09047eaeed229a2e772375edce40d738284fbca30e', 'http://127.0.0.1:35557'),
	(1, 3, '\x13a64908aa4dbdb118c9b929d2347dd48d1f225855a9641aa89825e70f3f657d', 'http://127.0.0.1:35557'),
	(1, 4, '\x36a6b382abb59b609e5df0d95957087c8e5b1ff4269f534d295fbdf8d5991574', 'http://127.0.0.1:35557'),
	(1, 5, '\x15c5e02d5cdf0325b6e2fe0a741f83b0ff55f0992bd99638b86a01cfebaaef97', 'http://127.0.0.1:35557'),
	(1, 6, '\x2279adca6b4c948722c4bbe9e82f9a94fa68f301af7713efb0ba42897227ed9f', 'http://127.0.0.1:35557');
INSERT INTO public.ledger_shards VALUES
	(1, 2, '\x096711c6b323ff2f3ad1ec680c6904f4a60c2bb3efa77a40d777d67f631c3151', 0, 14, true),
	(1, 2, '\x096711c6b323ff2f3ad1ec680c6904f4a60c2bb3efa77a40d777d67f631c3151', 1, 15, true);
INSERT INTO public.ledger_totals VALUES
	(1, 'contributor', '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 3, 3, 0, 1, 0, 2, 0, 0, 50000000000000000000, 25000000000000000000, 0),
	(1, 'day', '2026-02-10', 2, 2, 0, 1, 0, 1, 0, 0, 25000000000000000000, 25000000000000000000, 0),
	(1, 'contributor', '0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc', 6, 3, 2, 0, 1, 1, 1, 1, 25000000000000000000, 25000000000000000000, 25000000000000000000),
	(1, 'day', '2026-01-10', 4, 4, 0, 0, 1, 2, 1, 0, 50000000000000000000, 25000000000000000000, 25000000000000000000),
	(1, 'all', '', 9, 6, 2, 1, 1, 3, 1, 1, 75000000000000000000, 50000000000000000000, 25000000000000000000),
	(1, 'bounty', '01:1', 9, 6, 2, 1, 1, 3, 1, 1, 75000000000000000000, 50000000000000000000, 25000000000000000000);
INSERT INTO public.ledger_webhooks VALUES
	(1, 'wh_d7481d8ac84d3f27', 3);
INSERT INTO public.river_job VALUES
	(1, 'completed', 1, 1, '2026-12-31 17:34:59.862507+00', '2026-12-31 17:34:59.858686+00', '2026-12-31 17:34:59.874201+00', '2026-12-31 17:34:59.858686+00', 1, '{"lease": 1, "ledger": 1}', '{host_2026_12_31T17_34_59_336673}', NULL, 'download', '{}', 'downloads_1', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES
	('main', 1, '2026-12-31 17:34:52.679267+00'),
	('main', 2, '2026-12-31 17:34:52.693936+00'),
	('main', 3, '2026-12-31 17:34:52.711177+00'),
	('main', 4, '2026-12-31 17:34:52.718314+00'),
	('main', 5, '2026-12-31 17:34:53.558723+00'),
	('main', 6, '2026-12-31 17:34:53.569652+00'),
	('main', 7, '2026-12-31 17:34:53.571477+00'),
	('main', 8, '2026-12-31 17:34:53.584322+00');
INSERT INTO public.river_queue VALUES
	('downloads_1', '2026-12-31 17:34:53.589586+00', '{}', NULL, '2026-12-31 17:34:59.339927+00');
SELECT pg_catalog.setval('public.ledger_call_audit_id_seq', 1, true);
SELECT pg_catalog.setval('public.ledger_deployments_id_seq', 8, true);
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
