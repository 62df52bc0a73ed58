package tables

import (
	"database/sql"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const rowColumns = `dataset_id, events_tag, artifact_tag, bounty_id, amount, contributor, recipient,
	payment_block, payment_time, payment_block_hash,
	status, reason, status_at, archived, waivers, has_twin, has_findings, has_extra_payments,
	chain_priority, chain_due, chain_tries, chain_again, artifact_priority, artifact_due, artifact_tries, artifact_again,
	lineage_check, finality_check, receipt_check, inclusion_check, state_check, transfer_check, amount_check, artifact_check,
	artifact_kind, artifact_size, artifact_shards, payable, paid_elsewhere`

var selectRows = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + rowColumns + ` FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + rowColumns + ` FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}

// rowScanner reads rowColumns.
type rowScanner struct {
	row                             plan.Row
	id                              Number
	status, reason                  string
	statusAt                        int64
	contributor, recipient, waivers sql.NullString
	paymentBlock, paymentTime       sql.NullInt64
	archived                        sql.NullBool
	kind, payable                   sql.NullString
	size, shards                    sql.NullInt64
	chain, artifact                 scheduleColumns
}

func (s *rowScanner) columns() []any {
	r := &s.row
	columns := []any{
		&s.id, &r.EventsTag, &r.ArtifactTag, (*Number)(&r.Bounty), (*Number)(&r.Amount), &s.contributor, &s.recipient,
		&s.paymentBlock, &s.paymentTime, Fixed(r.PaymentHash[:]),
		&s.status, &s.reason, &s.statusAt, &s.archived, &s.waivers, &r.HasTwin, &r.HasFindings, &r.HasExtraPayments,
		&s.chain.priority, &s.chain.due, &s.chain.tries, &s.chain.again,
		&s.artifact.priority, &s.artifact.due, &s.artifact.tries, &s.artifact.again,
	}
	for i := range r.Checks {
		columns = append(columns, (*result)(&r.Checks[i]))
	}
	return append(columns, &s.kind, &s.size, &s.shards, &s.payable, &r.PaidElsewhere)
}

// scanned copies the row that was last scanned.
func (s *rowScanner) scanned() *plan.Row {
	r := s.row
	r.ID, r.Contributor, r.Recipient = s.id.Uint256, s.contributor.String, s.recipient.String
	r.PaymentBlock, r.PaymentTime = s.paymentBlock.Int64, s.paymentTime.Int64
	r.Status, r.Reason, r.StatusAt = lineage.Status(s.status), lineage.Reason(s.reason), time.UnixMicro(s.statusAt).UTC()
	r.Archived, r.ArchivedKnown, r.Waivers = s.archived.Bool, s.archived.Valid, s.waivers.String
	r.Payable = lineage.Answer(s.payable.String)
	r.Content = plan.ArtifactColumns{
		Kind: lineage.ArtifactKind(s.kind.String),
		Size: s.size.Int64, HasSize: s.size.Valid,
		Shards: s.shards.Int64, HasShards: s.shards.Valid,
	}
	r.Schedules = lineage.Schedules{Chain: s.chain.schedule(), Artifact: s.artifact.schedule()}
	return &r
}

func (t Tables) attachRows(keys any, datasets datasetsByID) error {
	var scanner rowScanner
	columns := scanner.columns()
	return t.Each(func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		row := scanner.scanned()
		dataset := datasets[row.ID]
		dataset.Row, dataset.Was, dataset.Since = row, row.Status, plan.ShownTime(row.StatusAt)
		dataset.PaidElsewhere = row.PaidElsewhere
		return nil
	}, t.SQL(selectRows), t.ID, keys)
}

// scheduleColumns store a schedule. A first try has a priority and a retry a due time, which is 0 for at once.
type scheduleColumns struct {
	priority, due sql.NullInt64
	tries         int
	again         bool
}

func (c *scheduleColumns) schedule() lineage.Schedule {
	schedule := lineage.Schedule{Tries: c.tries, Again: c.again}
	switch {
	case c.priority.Valid:
		schedule.Work, schedule.Priority = lineage.FirstTry, uint64(c.priority.Int64)
	case c.due.Valid:
		schedule.Work = lineage.Retry
		if c.due.Int64 > 0 {
			schedule.Due = time.UnixMicro(c.due.Int64).UTC()
		}
	}
	return schedule
}

func appendSchedule(row []any, schedule lineage.Schedule) []any {
	var priority, due any
	switch schedule.Work {
	case lineage.FirstTry:
		priority = int64(schedule.Priority)
	case lineage.Retry:
		due = DueColumn(schedule.Due)
	}
	return append(row, priority, due, int64(schedule.Tries), schedule.Again)
}

// DueColumn is a due time as it is stored. The zero time, which is at once, is 0.
func DueColumn(due time.Time) int64 {
	if due.IsZero() {
		return 0
	}
	return due.UnixMicro()
}

var selectDatasetsOfBounties = database.Statement{
	Postgres: `
		SELECT found.dataset_id FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND bounty_id = wanted.id OFFSET 0
		) AS found`,
	SQLite: `SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND bounty_id IN (SELECT value FROM json_each($2))`,
}

// DatasetsOfBounties lists the datasets that were submitted to some bounties.
func (t Tables) DatasetsOfBounties(bounties []lineage.Uint256) ([]lineage.Uint256, error) {
	if len(bounties) == 0 {
		return nil, nil
	}
	return t.IDs(t.SQL(selectDatasetsOfBounties), t.ID, t.Keys(bounties))
}

// DatasetsAwaitingResumption lists those that only a halt keeps from being final.
func (t Tables) DatasetsAwaitingResumption() ([]lineage.Uint256, error) {
	return t.IDs(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status = 'verifying' AND reason = $2`,
		t.ID, string(lineage.ReasonHalted))
}

// OpenDownload is what a row says of a download that is still to be made.
type OpenDownload struct {
	Dataset     lineage.Uint256
	ArtifactTag int64
	FirstTry    bool
	Paid        bool
	// Shown has the storage id as it is shown, which for an odd one is not the id itself.
	Shown lineage.Artifact
}

var selectOpenDownloads = database.Statement{
	Postgres: `
		SELECT dataset_id, artifact_tag, artifact_priority IS NOT NULL, amount IS NOT NULL, data_sha256, arweave_tx_id
		FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT dataset_id, artifact_tag, artifact_priority, artifact_due, amount, data_sha256, arweave_tx_id FROM ledger_datasets
			WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found
		WHERE coalesce(artifact_priority, artifact_due) IS NOT NULL ORDER BY dataset_id DESC`,
	SQLite: `
		SELECT dataset_id, artifact_tag, artifact_priority IS NOT NULL, amount IS NOT NULL, data_sha256, arweave_tx_id FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))
		  AND coalesce(artifact_priority, artifact_due) IS NOT NULL ORDER BY dataset_id DESC`,
}

// OpenDownloads reads those among some datasets that have artifact work open, the highest id first.
func (t Tables) OpenDownloads(ids []lineage.Uint256) (open []OpenDownload, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var id Number
		var d OpenDownload
		err := rows.Scan(&id, &d.ArtifactTag, &d.FirstTry, &d.Paid, Fixed(d.Shown.DataSHA256[:]), &d.Shown.ArweaveTxID)
		d.Dataset = id.Uint256
		open = append(open, d)
		return err
	}, t.SQL(selectOpenDownloads), t.ID, t.Keys(ids))
	return open, err
}

var selectBountiesOfDatasets = database.Statement{
	Postgres: `
		SELECT DISTINCT found.bounty_id FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT bounty_id FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found
		WHERE found.bounty_id IS NOT NULL`,
	SQLite: `
		SELECT bounty_id FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2)) AND bounty_id IS NOT NULL`,
}

// BountiesOfDatasets lists the bounties that some datasets were submitted to. It may list one many times.
func (t Tables) BountiesOfDatasets(ids []lineage.Uint256) ([]lineage.Uint256, error) {
	return t.IDs(t.SQL(selectBountiesOfDatasets), t.ID, t.Keys(ids))
}
