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
	(1, 'rota', '{"began":"2026-12-31T17:35:15.439783323Z","after":null,"resting":true,"debt":0,"reckoned":"2026-12-31T17:35:18.10774752Z"}');
INSERT INTO public.ledger_changes VALUES
	(1, 1, 'dataset.verifying', 1798738514704190, 1, 'verifying', 'finality_pending', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046401, NULL),
	(1, 2, 'artifact.verified', 1798738514805071, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(1, 3, 'settlement.final', 1798738514832648, 1, 'final', '', NULL, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, 4, 1768046401, NULL);
INSERT INTO public.ledger_datasets VALUES
	(1, 1, 1, '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', '\x920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae', 'vJoMG5UE__2vRnwejtdtMdX97JGfpWcuDAF6yLBRz_U', 25000000000000000000, 3, '\xbd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95', '\xbebf9f1692ee37ebdb9176509db4a1e7dae64b17d8d029691955c0296589ff27', 0, 1768046401, 4, '\x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 0, 1768046401, 5356822364539800000, -8733389627699983938, 'final', '', 'pppppsp', NULL, 1798738514832648, false, false, NULL, 0, false, 1798738520237010, 2, false);
INSERT INTO public.ledger_deployments OVERRIDING SYSTEM VALUE VALUES
	(1, 31337, '0x5fbdb2315678afecb367f032d93f642f64180aa3', '{"chain_id":31337,"genesis":"0x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2","registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","policy":{"finality":"finalized","no_inclusion":false,"require_archived":false,"status_enum":"none,pending,paid,rejected"},"selectors":"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43"}', '{"rules":{"off":["transfer"],"stall_after":86400000000000}}', '{}', 0, 0, 6, 1768046401, 6, '\xd1946fe1e3f43c15cdc22ed53067bfe1d7ae2b7035025f0357432966e74aa164', 4, '\x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674', 1768046401, 4, 1768046401, NULL, 3, 0, 2, 0, 0, 1798738520075355, 1798738514762495, 1798738514944728);
INSERT INTO public.ledger_events VALUES
	(1, 2, '\x597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9', 0, 0, 0, 'canonical', 'bounty_created', '\xcb020f12e19b7a32170b9c1927dbfe2624477452869a0bcac564e956b4e5b769', 1768046400, NULL, 1, '\xf39fd6e51aad88f6f4ce6ab8827279cfffb92266', 25000000000000000000, 100, NULL, NULL, NULL, -3818472960287868366, NULL, NULL, 1, 1798738513563365),
	(1, 3, '\xbd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95', 0, 0, 0, 'canonical', 'submitted', '\xbebf9f1692ee37ebdb9176509db4a1e7dae64b17d8d029691955c0296589ff27', 1768046401, 1, 1, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', NULL, NULL, '\x920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae', '\x764a6f4d473555455f5f3276526e77656a7464744d645839374a47667057637544414636794c42527a5f55', NULL, -4701864566648326165, -5766850190401605495, 5511155962061591695, 2, 1798738514704190),
	(1, 4, '\x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674', 0, 0, 0, 'canonical', 'paid', '\xc71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564', 1768046401, 1, NULL, '\x70997970c51812dc3a010c7d01b50e0d17dc79c8', 25000000000000000000, NULL, NULL, NULL, NULL, -4099702455133435724, NULL, NULL, 2, 1798738514704190);
INSERT INTO public.ledger_evidence VALUES
	(1, 1, 1, 'artifact', '\x86ccc467b3dc89be53c69774230418b5a75e06619fe4f8f8dbc6ddbe680a1937', NULL, false, '{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:39039"],"size":25,"time":"2026-12-31T17:35:14Z"}'),
	(1, 1, 2, 'chain', '\x4a57418f134349c00c734e87f5bf649b7a3a8d273fbfc020badb5fb7f2c4e953', 4, false, '{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":4,"hash":"0x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae","arweave_tx_id":"vJoMG5UE__2vRnwejtdtMdX97JGfpWcuDAF6yLBRz_U","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":4,"hash":"0x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674"}],"endpoint":"http://127.0.0.1:43719","time":"2026-12-31T17:35:14Z"}');
INSERT INTO public.ledger_migrations VALUES
	(1, 0, true, '2026-12-31 17:35:13.378193'),
	(2, 1, true, '2026-12-31 17:35:13.387746'),
	(3, 2, true, '2026-12-31 17:35:13.452312'),
	(4, 3, true, '2026-12-31 17:35:13.475281');
INSERT INTO public.ledger_read_blocks VALUES
	(1, 4, '\x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674', 0, false, '\x8408f04ff90401b90244f90241a0bd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0c719562172703a92deb1f0626c4b7df06100ca41d9fd281da8eb643b7fe068f6a092b5b8c054e551e1c6938dce3de24f59c8e493c295cb3baa445c6d32fd9e0af7a0f0f4f3f5deb88ccf2167ccd850d098ae5b0647637bac77a4b327c3a070612f86b9010015760002150aa601000004192b0020190b080000442e0d000408402e0e00aa01009e92006a60000048426f0000013a1200c880048477359400830109288469623f4180a082453dc145d7a75ddb4f5a9fcd02dd154dd06bcc3b1516059b0292d8edb397f2881142a08427f09f81a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e01004cf901b7b901b4f901b1822080b901ab02f901a701019100b91dad9e0d012e0100fe9f01fe9f01ee9f012d9ff03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a02e0c014a01000401a02e15004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000');
INSERT INTO public.ledger_recent_blocks VALUES
	(1, 0, '\x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2'),
	(1, 1, '\x5b3fc6a036795f80fbb06227440c9630d447bf5eb5f1eb4c1e055afb5cc04988'),
	(1, 2, '\x597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9'),
	(1, 4, '\x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674'),
	(1, 5, '\xed51a60136e436caf08b2c3cbcf49513c3253f87faeb75e9e52602788de32d34'),
	(1, 6, '\xd1946fe1e3f43c15cdc22ed53067bfe1d7ae2b7035025f0357432966e74aa164');
INSERT INTO public.ledger_scans VALUES
	(1, 1, '\x84625445c198f3f85ffb1e878d00947a61245c5f92aa9a5d06529955fa60095e', 'http://127.0.0.1:43719'),
	(1, 2, '\x9c57d963aaa33f2f93a8d0f126da972ad8e26575108518a2c45864441cf9daee', 'http://127.0.0.1:43719');
INSERT INTO public.ledger_totals VALUES
	(1, 'all', '', 1, 1, 0, 0, 0, 1, 0, 0, 25000000000000000000, 0, 0),
	(1, 'bounty', '01:1', 1, 1, 0, 0, 0, 1, 0, 0, 25000000000000000000, 0, 0),
	(1, 'contributor', '0x70997970c51812dc3a010c7d01b50e0d17dc79c8', 1, 1, 0, 0, 0, 1, 0, 0, 25000000000000000000, 0, 0),
	(1, 'day', '2026-01-10', 1, 1, 0, 0, 0, 1, 0, 0, 25000000000000000000, 0, 0);
INSERT INTO public.ledger_webhooks VALUES
	(1, 'wh_eabea8c2aa71ad0f', 3);
INSERT INTO public.river_job VALUES
	(1, 'completed', 1, 1, '2026-12-31 17:35:18.20735+00', '2026-12-31 17:35:18.195616+00', '2026-12-31 17:35:18.226318+00', '2026-12-31 17:35:18.195616+00', 1, '{"lease": 1, "ledger": 1}', '{host_2026_12_31T17_35_18_173839}', NULL, 'download', '{}', 'downloads_1', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES
	('main', 1, '2026-12-31 17:35:14.180683+00'),
	('main', 2, '2026-12-31 17:35:14.185614+00'),
	('main', 3, '2026-12-31 17:35:14.2139+00'),
	('main', 4, '2026-12-31 17:35:14.215982+00'),
	('main', 5, '2026-12-31 17:35:18.119598+00'),
	('main', 6, '2026-12-31 17:35:18.143109+00'),
	('main', 7, '2026-12-31 17:35:18.154802+00'),
	('main', 8, '2026-12-31 17:35:18.167839+00');
INSERT INTO public.river_queue VALUES
	('downloads_1', '2026-12-31 17:35:18.174684+00', '{}', NULL, '2026-12-31 17:35:18.174684+00');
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
