package tables

import (
	"database/sql"
	"encoding/json"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// FindingColumns are what Findings scans.
const FindingColumns = `id, source, kind, dataset_id, cause, detail, evidence, proven,
	opened_at, resolved_at, acknowledged_at, acknowledged_by, note, waived`

// Findings reads a query of FindingColumns.
func (t Tables) Findings(query string, args ...any) (findings []*plan.Finding, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var (
			f                      plan.Finding
			dataset                Number
			evidence               []byte
			opened                 int64
			resolved, acknowledged sql.NullInt64
		)
		err := rows.Scan(&f.ID, &f.Source, &f.Kind, &dataset, &f.Cause, &f.Detail, &evidence, &f.Proven,
			&opened, &resolved, &acknowledged, &f.AcknowledgedBy, &f.Note, &f.Waived)
		if err != nil {
			return err
		}
		f.DatasetID = dataset.Pointer()
		f.OpenedAt, f.ResolvedAt, f.AcknowledgedAt = Time(opened), OptionalTime(resolved), OptionalTime(acknowledged)
		findings = append(findings, &f)
		return json.Unmarshal(evidence, &f.Evidence)
	}, query, args...)
	return findings, err
}

// OpenFindings reads a source's unresolved findings, the oldest first.
func (t Tables) OpenFindings(source plan.Source) ([]*plan.Finding, error) {
	return t.Findings(`
		SELECT `+FindingColumns+` FROM ledger_findings
		WHERE deployment_id = $1 AND source = $2 AND resolved_at IS NULL ORDER BY id`, t.ID, string(source))
}

// The subquery has only the conditions of findings_by_dataset. With the others, a planner may read every open finding.
// In BenchmarkPlannerHints, that took 11 ms on SQLite, against 0.2 ms.
var selectOpenFindingsOf = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + FindingColumns + ` FROM ledger_findings WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found
		WHERE found.source = $3 AND found.resolved_at IS NULL ORDER BY found.id`,
	SQLite: `
		SELECT ` + FindingColumns + ` FROM ledger_findings INDEXED BY findings_by_dataset
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))
		  AND source = $3 AND resolved_at IS NULL ORDER BY id`,
}

// OpenFindingsOf reads the unresolved findings that these datasets' decisions opened, the oldest first.
func (t Tables) OpenFindingsOf(ids []lineage.Uint256) ([]*plan.Finding, error) {
	return t.openFindingsOf(plan.SourceDataset, ids)
}

func (t Tables) openFindingsOf(source plan.Source, ids []lineage.Uint256) ([]*plan.Finding, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return t.Findings(t.SQL(selectOpenFindingsOf), t.ID, t.Keys(ids), string(source))
}

var updateFindings = database.Statement{
	Postgres: `
		UPDATE ledger_findings SET
			detail = new.detail, evidence = new.evidence, resolved_at = new.resolved_at,
			acknowledged_at = new.acknowledged_at, acknowledged_by = new.acknowledged_by, note = new.note, waived = new.waived
		FROM unnest($1::integer[], $2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::text[], $8::text[], $9::boolean[])
			AS new(deployment_id, id, detail, evidence, resolved_at, acknowledged_at, acknowledged_by, note, waived), LATERAL (
			SELECT ctid FROM ledger_findings WHERE deployment_id = new.deployment_id AND id = new.id OFFSET 0
		) AS found
		WHERE ledger_findings.ctid = found.ctid`,
	SQLite: `
		UPDATE ledger_findings
		SET detail = ?3, evidence = ?4, resolved_at = ?5, acknowledged_at = ?6, acknowledged_by = ?7, note = ?8, waived = ?9
		WHERE deployment_id = ?1 AND id = ?2`,
}

var findingsTable = database.Table{Name: "ledger_findings", Columns: []string{
	"deployment_id", "id", "detail", "evidence", "resolved_at", "acknowledged_at", "acknowledged_by", "note", "waived",
	"source", "kind", "dataset_id", "cause", "proven", "opened_at",
}}

func (t Tables) writeFindings(p *plan.Plan) error {
	if err := t.Update(updateFindings, database.RowsOf(p.ChangedFindings, t.appendFindingState)); err != nil {
		return err
	}
	return t.Insert(findingsTable, database.RowsOf(p.OpenedFindings, func(row []any, f *plan.Finding) []any {
		row = t.appendFindingState(row, f)
		return append(row, string(f.Source), string(f.Kind), t.OptionalKey(f.DatasetID), f.Cause, f.Proven, f.OpenedAt.UnixMicro())
	}))
}

// appendFindingState appends a finding's key, and the columns that can change.
func (t Tables) appendFindingState(row []any, f *plan.Finding) []any {
	row = append(row, t.ID, int64(f.ID), f.Detail, JSON(f.Evidence), OptionalMicros(f.ResolvedAt))
	return append(row, OptionalMicros(f.AcknowledgedAt), f.AcknowledgedBy, f.Note, f.Waived)
}

var selectStatuses = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT dataset_id, status FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found`,
	SQLite: `
		SELECT dataset_id, status FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}

// Statuses reads the statuses of the datasets that some findings are about.
func (t Tables) Statuses(ids []lineage.Uint256) (map[plan.Number]lineage.Status, error) {
	statuses := map[plan.Number]lineage.Status{}
	if len(ids) == 0 {
		return statuses, nil
	}
	return statuses, t.Each(func(rows *sql.Rows) error {
		var id Number
		var status lineage.Status
		err := rows.Scan(&id, &status)
		statuses[plan.Number(id)] = status
		return err
	}, t.SQL(selectStatuses), t.ID, t.Keys(ids))
}
