package ledger_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// plannedDatasets is what a backfill stores in the seconds before any statistics are taken.
	plannedDatasets = 50_000
	onIndexes       = `SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off`
)

// plannerHint is one kind of hint that the ledger's statements have, in a sample statement with and without it.
// Each runs on deployment 1.
type plannerHint struct {
	name          string
	database      world.Database
	hinted, plain string
}

var plannerHints = []plannerHint{
	{
		"lateral look-up", world.Postgres,
		`SELECT found.* FROM unnest(ARRAY(SELECT generate_series(1, 50000, 200))::numeric[]) AS wanted(id), LATERAL (
			SELECT status FROM ledger_datasets WHERE deployment_id = 1 AND dataset_id = wanted.id OFFSET 0) AS found`,
		`SELECT status FROM ledger_datasets WHERE deployment_id = 1 AND dataset_id = ANY('` + everyTwoHundredth + `'::numeric[])`,
	},
	{
		"lateral update", world.Postgres,
		`UPDATE ledger_datasets SET chain_tries = 1 FROM unnest('` + everyTwoHundredth + `'::numeric[]) AS new(id), LATERAL (
			SELECT ctid FROM ledger_datasets WHERE deployment_id = 1 AND dataset_id = new.id OFFSET 0) AS found
		WHERE ledger_datasets.ctid = found.ctid`,
		`UPDATE ledger_datasets SET chain_tries = 1 FROM unnest('` + everyTwoHundredth + `'::numeric[]) AS new(id)
		WHERE deployment_id = 1 AND dataset_id = new.id`,
	},
	{
		"planner settings", world.Postgres,
		`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = 1 AND artifact_priority IS NOT NULL
		ORDER BY artifact_priority DESC LIMIT 384`,
		`RESET enable_seqscan; RESET enable_bitmapscan; RESET jit;
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = 1 AND artifact_priority IS NOT NULL
		ORDER BY artifact_priority DESC LIMIT 384`,
	},
	{
		"tag before deployment", world.Postgres,
		`SELECT kind FROM ledger_events WHERE digest_tag = ANY('` + everyTwoHundredth + `'::bigint[]) AND deployment_id + 0 = 1`,
		`SELECT kind FROM ledger_events WHERE digest_tag = ANY('` + everyTwoHundredth + `'::bigint[]) AND deployment_id = 1`,
	},
	{
		"tag before deployment", world.SQLite,
		`SELECT kind FROM ledger_events WHERE digest_tag IN (SELECT value FROM json_each('[1, 2]')) AND deployment_id + 0 = 1`,
		`SELECT kind FROM ledger_events WHERE digest_tag IN (SELECT value FROM json_each('[1, 2]')) AND deployment_id = 1`,
	},
	{
		"one filter's index", world.Postgres,
		`SELECT dataset_id FROM ledger_datasets
			WHERE deployment_id = 1 AND status = 'final' AND bounty_id || '' = '1' ORDER BY 1 LIMIT 100`,
		`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = 1 AND status = 'final' AND bounty_id = 1 ORDER BY 1 LIMIT 100`,
	},
	{
		"one filter's index", world.SQLite,
		`SELECT dataset_id FROM ledger_datasets
			WHERE deployment_id = 1 AND status = 'final' AND bounty_id || '' = '01:1' ORDER BY 1 LIMIT 100`,
		`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = 1 AND status = 'final' AND bounty_id = '01:1' ORDER BY 1 LIMIT 100`,
	},
	{
		"one filter's index for events", world.Postgres,
		`SELECT fields FROM ledger_events WHERE deployment_id = 1 AND dataset_id = 7 AND name || '' = 'DatasetSubmitted'
		ORDER BY block_number, tx_index, log_index LIMIT 100`,
		`SELECT fields FROM ledger_events WHERE deployment_id = 1 AND dataset_id = 7 AND name = 'DatasetSubmitted'
		ORDER BY block_number, tx_index, log_index LIMIT 100`,
	},
	{
		"a finding's index", world.SQLite,
		`SELECT id FROM ledger_findings INDEXED BY findings_by_dataset
		WHERE deployment_id = 1 AND dataset_id IN (SELECT value FROM json_each('["01:7"]')) AND source = 'dataset' AND resolved_at IS NULL
		ORDER BY id`,
		`SELECT id FROM ledger_findings
		WHERE deployment_id = 1 AND dataset_id IN (SELECT value FROM json_each('["01:7"]')) AND source = 'dataset' AND resolved_at IS NULL
		ORDER BY id`,
	},
}

var everyTwoHundredth = func() string {
	var ids []string
	for id := 1; id <= plannedDatasets; id += 200 {
		ids = append(ids, strconv.Itoa(id))
	}
	return "{" + strings.Join(ids, ",") + "}"
}()

// BenchmarkPlannerHints runs each sample on a ledger that was just backfilled, and so has no statistics.
// A hint whose two forms take about as long is not needed.
func BenchmarkPlannerHints(b *testing.B) {
	for name, database := range map[string]world.Database{"sqlite": world.SQLite, "postgres": world.Postgres} {
		db := backfilled(b, database)
		for _, hint := range plannerHints {
			if hint.database != database {
				continue
			}
			b.Run(name+"/"+hint.name+"/hinted", func(b *testing.B) { repeatInTransaction(b, db, hint.hinted) })
			b.Run(name+"/"+hint.name+"/plain", func(b *testing.B) { repeatInTransaction(b, db, hint.plain) })
		}
	}
}

// backfilled has pending datasets of one bounty, half of them with a finding.
func backfilled(b *testing.B, database world.Database) *sqlx.DB {
	l := newTestLedger(b, database)
	db := l.sql()
	if database == world.Postgres {
		db.MustExec(`ALTER TABLE ledger_events SET (autovacuum_enabled = off); ALTER TABLE ledger_datasets SET (autovacuum_enabled = off)`)
	}
	events := make([]lineage.Event, plannedDatasets)
	for i := range uint64(plannedDatasets) {
		events[i] = submissionAt(i/10+1, lineage.NewUint256(i+1))
		events[i].BountyID = lineage.NewUint256(1)
	}
	l.advance(plannedDatasets, events...)
	l.update(func(tx *ledger.Tx) error {
		for _, event := range events {
			task := lineage.ArtifactTask{Artifact: lineage.Artifact{ArweaveTxID: event.ArweaveTxID, DataSHA256: event.DataSHA256}}
			if event.LogIndex%2 == 0 {
				tx.PublishArtifact(event.DatasetID, task, lineage.ArtifactEvidence{Outcome: lineage.ArtifactTooLarge})
			}
		}
		return nil
	})
	return db
}

func repeatInTransaction(b *testing.B, db *sqlx.DB, statement string) {
	for b.Loop() {
		tx := db.MustBegin()
		if db.DriverName() == "postgres" {
			tx.MustExec(onIndexes)
		}
		tx.MustExec(statement)
		if err := tx.Rollback(); err != nil {
			b.Fatal(err)
		}
	}
}
