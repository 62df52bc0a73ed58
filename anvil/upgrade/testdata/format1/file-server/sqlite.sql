PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ledger_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO ledger_migrations VALUES(1,0,1,'2026-12-31 17:35:13');
INSERT INTO ledger_migrations VALUES(2,1,1,'2026-12-31 17:35:13');
INSERT INTO ledger_migrations VALUES(3,2,1,'2026-12-31 17:35:13');
INSERT INTO ledger_migrations VALUES(4,3,1,'2026-12-31 17:35:13');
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
INSERT INTO ledger_deployments VALUES(1,31337,'0x5fbdb2315678afecb367f032d93f642f64180aa3','{"chain_id":31337,"genesis":"0x8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2","registry":"0x5fbdb2315678afecb367f032d93f642f64180aa3","policy":{"finality":"finalized","no_inclusion":false,"require_archived":false,"status_enum":"none,pending,paid,rejected"},"selectors":"0x37dbf9e778d1d0b34932ef03a14041df5ffbef262654ad0f25c59a6793bcaa43"}','{"rules":{"off":["transfer"],"stall_after":86400000000000}}','{}',0,0,6,1768046401,6,X'd1946fe1e3f43c15cdc22ed53067bfe1d7ae2b7035025f0357432966e74aa164',4,X'7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674',1768046401,4,1768046401,NULL,3,0,2,0,0,1798738517569042,1798738514453371,1798738514527493);
CREATE TABLE ledger_bookmarks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    value         text NOT NULL,
    PRIMARY KEY (deployment_id, name)
) STRICT;
INSERT INTO ledger_bookmarks VALUES(1,'audit','{}');
INSERT INTO ledger_bookmarks VALUES(1,'rota','{"began":"2026-12-31T17:35:13.844732047Z","after":null,"resting":true,"debt":0,"reckoned":"2026-12-31T17:35:15.563017861Z"}');
CREATE TABLE ledger_scans (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    number        integer NOT NULL,
    id            blob NOT NULL,
    endpoint      text NOT NULL,
    PRIMARY KEY (deployment_id, number)
) STRICT;
INSERT INTO ledger_scans VALUES(1,1,X'84625445c198f3f85ffb1e878d00947a61245c5f92aa9a5d06529955fa60095e','http://127.0.0.1:43719');
INSERT INTO ledger_scans VALUES(1,2,X'9c57d963aaa33f2f93a8d0f126da972ad8e26575108518a2c45864441cf9daee','http://127.0.0.1:43719');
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
INSERT INTO ledger_recent_blocks VALUES(1,0,X'8118938affeda01e5f8293e5d1bf8942c1b686215adca21e993464f7dd80d9f2');
INSERT INTO ledger_recent_blocks VALUES(1,1,X'5b3fc6a036795f80fbb06227440c9630d447bf5eb5f1eb4c1e055afb5cc04988');
INSERT INTO ledger_recent_blocks VALUES(1,2,X'597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9');
INSERT INTO ledger_recent_blocks VALUES(1,4,X'7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674');
INSERT INTO ledger_recent_blocks VALUES(1,5,X'ed51a60136e436caf08b2c3cbcf49513c3253f87faeb75e9e52602788de32d34');
INSERT INTO ledger_recent_blocks VALUES(1,6,X'd1946fe1e3f43c15cdc22ed53067bfe1d7ae2b7035025f0357432966e74aa164');
CREATE TABLE ledger_read_blocks (
    deployment_id integer NOT NULL,
    block_number  integer NOT NULL,
    block_hash    blob NOT NULL,
    epoch         integer NOT NULL,
    orphaned      integer NOT NULL,
    proof         blob,
    PRIMARY KEY (deployment_id, block_number, epoch, block_hash)
) STRICT;
INSERT INTO ledger_read_blocks VALUES(1,4,X'7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674',0,0,X'8408f04ff90401b90244f90241a0bd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95a01dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d4934794000000003e0300f065a0c719562172703a92deb1f0626c4b7df06100ca41d9fd281da8eb643b7fe068f6a092b5b8c054e551e1c6938dce3de24f59c8e493c295cb3baa445c6d32fd9e0af7a0f0f4f3f5deb88ccf2167ccd850d098ae5b0647637bac77a4b327c3a070612f86b9010015760002150aa601000004192b0020190b080000442e0d000408402e0e00aa01009e92006a60000048426f0000013a1200c880048477359400830109288469623f4180a082453dc145d7a75ddb4f5a9fcd02dd154dd06bcc3b1516059b0292d8edb397f2881142a08427f09f81a056e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b4218080a011315e01004cf901b7b901b4f901b1822080b901ab02f901a701019100b91dad9e0d012e0100fe9f01fe9f01ee9f012d9ff03cf89df89b945fbdb2315678afecb367f032d93f642f64180aa3f863a09f1c6edab646b881da551c2cfa8b8c56c8701932ed4bfce9c46d349310d8c848a02e0c014a01000401a02e15004c70997970c51812dc3a010c7d01b50e0d17dc79c83221001d0120015af1d78b58c40000');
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
INSERT INTO ledger_events VALUES(1,2,X'597a69b433fe1fcaa3b64770ef8f865155fe22f8bf8b28fd712473c2f45e62b9',0,0,0,'canonical','bounty_created',X'cb020f12e19b7a32170b9c1927dbfe2624477452869a0bcac564e956b4e5b769',1768046400,NULL,'01:1',X'f39fd6e51aad88f6f4ce6ab8827279cfffb92266','25000000000000000000','100',NULL,NULL,NULL,-3818472960287868366,NULL,NULL,1,1798738513245866);
INSERT INTO ledger_events VALUES(1,3,X'bd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95',0,0,0,'canonical','submitted',X'bebf9f1692ee37ebdb9176509db4a1e7dae64b17d8d029691955c0296589ff27',1768046401,'01:1','01:1',X'70997970c51812dc3a010c7d01b50e0d17dc79c8',NULL,NULL,X'920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae',X'764a6f4d473555455f5f3276526e77656a7464744d645839374a47667057637544414636794c42527a5f55',NULL,-4701864566648326165,-5766850190401605495,5511155962061591695,2,1798738514423796);
INSERT INTO ledger_events VALUES(1,4,X'7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674',0,0,0,'canonical','paid',X'c71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564',1768046401,'01:1',NULL,X'70997970c51812dc3a010c7d01b50e0d17dc79c8','25000000000000000000',NULL,NULL,NULL,NULL,-4099702455133435724,NULL,NULL,2,1798738514423796);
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
INSERT INTO ledger_evidence VALUES(1,'01:1',1,'chain',X'4a57418f134349c00c734e87f5bf649b7a3a8d273fbfc020badb5fb7f2c4e953',4,0,'{"payment":{"canonical":{"result":"pass"},"receipt":{"result":"pass"},"inclusion":{"result":"pass"},"transfer":{"result":"skipped"}},"state":{"block":{"number":4,"hash":"0x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674"},"record":{"status":"paid","bounty_id":"1","data_sha256":"0x920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae","arweave_tx_id":"vJoMG5UE__2vRnwejtdtMdX97JGfpWcuDAF6yLBRz_U","contributor":"0x70997970c51812dc3a010c7d01b50e0d17dc79c8"},"reward":"25000000000000000000"},"proved":[{"number":4,"hash":"0x7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674"}],"endpoint":"http://127.0.0.1:43719","time":"2026-12-31T17:35:14Z"}');
INSERT INTO ledger_evidence VALUES(1,'01:1',2,'artifact',X'86ccc467b3dc89be53c69774230418b5a75e06619fe4f8f8dbc6ddbe680a1937',NULL,0,'{"outcome":"verified","detail":"plain file with the committed digest","gateways":["http://127.0.0.1:39039"],"size":25,"time":"2026-12-31T17:35:14Z"}');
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
INSERT INTO ledger_datasets VALUES(1,'01:1','01:1','0x70997970c51812dc3a010c7d01b50e0d17dc79c8',X'920707d45689dcea0881727e8de7ad8f66760bb34c8fe842749afcac951667ae','vJoMG5UE__2vRnwejtdtMdX97JGfpWcuDAF6yLBRz_U','25000000000000000000',3,X'bd055d1a12fb664c826e9772276d73ae0fefafff7b30094c3299c26101aa0b95',X'bebf9f1692ee37ebdb9176509db4a1e7dae64b17d8d029691955c0296589ff27',0,1768046401,4,X'7b87fc9303a48aed5e1c4be1b6f4a8850b1a27f77e659729c309ec7dfed25674',X'c71aee5694f988b46068f0e0d9bc67263571f6e8c8a1106d237cebc4848fc564',0,1768046401,5356822364539800000,-8733389627699983938,'final','','pppppsp',NULL,1798738514494725,0,0,NULL,0,0,1798738517575787,2,0);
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
INSERT INTO ledger_totals VALUES(1,'all','',1,1,0,0,0,1,0,0,'25000000000000000000','0','0');
INSERT INTO ledger_totals VALUES(1,'bounty','01:1',1,1,0,0,0,1,0,0,'25000000000000000000','0','0');
INSERT INTO ledger_totals VALUES(1,'contributor','0x70997970c51812dc3a010c7d01b50e0d17dc79c8',1,1,0,0,0,1,0,0,'25000000000000000000','0','0');
INSERT INTO ledger_totals VALUES(1,'day','2026-01-10',1,1,0,0,0,1,0,0,'25000000000000000000','0','0');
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
INSERT INTO ledger_changes VALUES(1,1,'dataset.verifying',1798738514423796,'01:1','verifying','finality_pending',NULL,'01:1','0x70997970c51812dc3a010c7d01b50e0d17dc79c8','25000000000000000000',4,1768046401,NULL);
INSERT INTO ledger_changes VALUES(1,2,'artifact.verified',1798738514494725,'01:1',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO ledger_changes VALUES(1,3,'settlement.final',1798738514494725,'01:1','final','',NULL,'01:1','0x70997970c51812dc3a010c7d01b50e0d17dc79c8','25000000000000000000',4,1768046401,NULL);
CREATE TABLE ledger_webhooks (
    deployment_id integer NOT NULL REFERENCES ledger_deployments,
    name          text NOT NULL,
    position      integer NOT NULL,
    PRIMARY KEY (deployment_id, name)
) STRICT;
INSERT INTO ledger_webhooks VALUES(1,'wh_eabea8c2aa71ad0f',3);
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
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ledger_migrations',4);
CREATE INDEX events_by_dataset ON ledger_events (deployment_id, dataset_id);
CREATE INDEX events_by_transaction ON ledger_events (tx_tag);
CREATE INDEX submissions_by_digest ON ledger_events (digest_tag) WHERE digest_tag IS NOT NULL;
CREATE INDEX submissions_by_arweave_id ON ledger_events (arweave_tag) WHERE arweave_tag IS NOT NULL;
CREATE INDEX bounty_events ON ledger_events (deployment_id, bounty_id) WHERE kind = 'bounty_created';
CREATE INDEX rival_events ON ledger_events (deployment_id) WHERE standing = 'conflicting';
CREATE INDEX datasets_by_status ON ledger_datasets (deployment_id, status, dataset_id);
CREATE INDEX datasets_by_bounty ON ledger_datasets (deployment_id, bounty_id, dataset_id);
CREATE INDEX datasets_by_contributor ON ledger_datasets (deployment_id, contributor, dataset_id);
CREATE INDEX unlogged_payments ON ledger_datasets (deployment_id) WHERE reason = 'payment_log_missing';
CREATE INDEX chain_work ON ledger_datasets (deployment_id, chain_due) WHERE chain_due IS NOT NULL;
CREATE INDEX artifact_work ON ledger_datasets (deployment_id, artifact_due) WHERE artifact_due IS NOT NULL;
CREATE INDEX open_bounties ON ledger_totals (deployment_id) WHERE dimension = 'bounty' AND (submissions - payments - rejected <> 0 OR pending > 0);
CREATE UNIQUE INDEX one_open_finding_for_each_cause ON ledger_findings (deployment_id, source, cause) WHERE resolved_at IS NULL;
CREATE INDEX open_findings ON ledger_findings (deployment_id, id) WHERE resolved_at IS NULL;
CREATE INDEX findings_by_dataset ON ledger_findings (deployment_id, dataset_id);
CREATE INDEX changes_by_payment_time ON ledger_changes (deployment_id, payment_time) WHERE payment_time IS NOT NULL;
CREATE VIEW datasets AS
SELECT d.chain_id, d.registry,
       CAST(substr(s.dataset_id, 4) AS text) AS dataset_id,
       CAST(substr(s.bounty_id, 4) AS text) AS bounty_id,
       s.contributor,
       nullif('0x' || lower(hex(s.data_sha256)), '0x') AS data_sha256,
       s.arweave_tx_id, s.status, s.reason, s.amount, s.archived,
       CASE WHEN s.status = 'final' THEN strftime('%Y-%m-%dT%H:%M:%SZ', s.status_at / 1000000, 'unixepoch') END AS finalized_at,
       s.submission_block AS submission_block_number,
       nullif('0x' || lower(hex(s.submission_block_hash)), '0x') AS submission_block_hash,
       nullif('0x' || lower(hex(s.submission_tx_hash)), '0x') AS submission_tx_hash,
       s.submission_log_index,
       strftime('%Y-%m-%dT%H:%M:%SZ', s.submission_time, 'unixepoch') AS submission_time,
       s.payment_block AS payment_block_number,
       nullif('0x' || lower(hex(s.payment_block_hash)), '0x') AS payment_block_hash,
       nullif('0x' || lower(hex(s.payment_tx_hash)), '0x') AS payment_tx_hash,
       s.payment_log_index,
       strftime('%Y-%m-%dT%H:%M:%SZ', s.payment_time, 'unixepoch') AS payment_time,
       CASE substr(s.checks, 1, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS lineage_check,
       CASE substr(s.checks, 2, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS finality_check,
       CASE substr(s.checks, 3, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS receipt_check,
       CASE substr(s.checks, 4, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS inclusion_check,
       CASE substr(s.checks, 5, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS state_check,
       CASE substr(s.checks, 6, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS transfer_check,
       CASE substr(s.checks, 7, 1) WHEN 'p' THEN 'pass' WHEN 'f' THEN 'fail' WHEN 's' THEN 'skipped' ELSE 'pending' END AS artifact_check,
       rtrim(
           CASE WHEN substr(s.checks, 1, 1) = 's' THEN 'lineage,' ELSE '' END ||
           CASE WHEN substr(s.checks, 2, 1) = 's' THEN 'finality,' ELSE '' END ||
           CASE WHEN substr(s.checks, 3, 1) = 's' THEN 'receipt,' ELSE '' END ||
           CASE WHEN substr(s.checks, 4, 1) = 's' THEN 'inclusion,' ELSE '' END ||
           CASE WHEN substr(s.checks, 5, 1) = 's' THEN 'state,' ELSE '' END ||
           CASE WHEN substr(s.checks, 6, 1) = 's' THEN 'transfer,' ELSE '' END ||
           CASE WHEN substr(s.checks, 7, 1) = 's' THEN 'artifact,' ELSE '' END, ',') AS skipped_checks
FROM ledger_datasets s
JOIN ledger_deployments d ON d.id = s.deployment_id;
CREATE VIEW final_settlements AS
SELECT * FROM datasets WHERE status = 'final';
CREATE VIEW bounty_totals AS
SELECT d.chain_id, d.registry,
       CAST(substr(t.key, 4) AS text) AS bounty_id,
       nullif('0x' || lower(hex(b.account)), '0x') AS sponsor,
       b.amount AS reward, b.target_count,
       t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected AS datasets,
       t.payments, t.pending, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
LEFT JOIN ledger_events b
       ON b.deployment_id = t.deployment_id AND b.kind = 'bounty_created' AND b.standing = 'canonical'
      AND b.bounty_id = t.key
WHERE t.dimension = 'bounty';
CREATE VIEW contributor_totals AS
SELECT d.chain_id, d.registry, t.key AS contributor,
       t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected AS datasets,
       t.payments, t.pending, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
WHERE t.dimension = 'contributor';
CREATE VIEW daily_totals AS
SELECT d.chain_id, d.registry,
       t.key AS day,
       t.payments, t.confirming, t.verifying, t.final, t.disputed, t.rejected,
       t.final_amount, t.unresolved_amount, t.disputed_amount
FROM ledger_totals t
JOIN ledger_deployments d ON d.id = t.deployment_id
WHERE t.dimension = 'day';
CREATE VIEW findings AS
SELECT d.chain_id, d.registry, f.id, f.kind,
       CAST(substr(f.dataset_id, 4) AS text) AS dataset_id,
       f.detail, f.evidence, f.proven,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.opened_at / 1000000, 'unixepoch') AS opened_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.resolved_at / 1000000, 'unixepoch') AS resolved_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', f.acknowledged_at / 1000000, 'unixepoch') AS acknowledged_at,
       f.acknowledged_by, f.note
FROM ledger_findings f
JOIN ledger_deployments d ON d.id = f.deployment_id;
CREATE VIEW sync_status AS
SELECT d.chain_id, d.registry, d.from_block, d.head_block,
       d.cursor_block AS indexed_block,
       d.final_block, d.complete_through,
       d.violation IS NOT NULL AS halted,
       d.reorgs,
       coalesce(t.pending + t.confirming + t.verifying + t.final + t.disputed + t.rejected, 0) AS datasets,
       coalesce(t.payments, 0) AS payments,
       coalesce(t.pending, 0) AS pending,
       coalesce(t.confirming, 0) AS confirming,
       coalesce(t.verifying, 0) AS verifying,
       coalesce(t.final, 0) AS final,
       coalesce(t.disputed, 0) AS disputed,
       coalesce(t.rejected, 0) AS rejected,
       coalesce(t.final_amount, '0') AS final_amount,
       coalesce(t.unresolved_amount, '0') AS unresolved_amount,
       coalesce(t.disputed_amount, '0') AS disputed_amount,
       (SELECT count(*) FROM ledger_findings f
        WHERE f.deployment_id = d.id AND f.resolved_at IS NULL AND f.acknowledged_at IS NULL) AS open_findings,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.head_time, 'unixepoch') AS head_time,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.complete_time, 'unixepoch') AS complete_time,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.polled_at / 1000000, 'unixepoch') AS polled_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.progressed_at / 1000000, 'unixepoch') AS progressed_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', d.audited_at / 1000000, 'unixepoch') AS audited_at
FROM ledger_deployments d
LEFT JOIN ledger_totals t ON t.deployment_id = d.id AND t.dimension = 'all';
CREATE INDEX call_receipts_by_expiry ON ledger_call_receipts (operator, expires_at);
CREATE INDEX refused_calls_by_key ON ledger_call_audit (address, decided_at) WHERE NOT accepted;
COMMIT;
