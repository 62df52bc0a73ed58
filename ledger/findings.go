package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// The sources of findings. Each reports all of its causes at once, which resolves those that it leaves out.
const (
	sourceDataset  = "dataset"
	sourceAudit    = "audit"
	sourceConflict = "conflict"
	sourceHalt     = "halt"
)

// maxDetail bounds a finding's text and an acknowledgement's, which quote nodes, gateways and people.
const maxDetail = 2000

type findingRow struct {
	ID             uint64        `db:"id"`
	Kind           string        `db:"kind"`
	Dataset        number        `db:"dataset_id"`
	Cause          string        `db:"cause"`
	Detail         string        `db:"detail"`
	Evidence       string        `db:"evidence"`
	Proven         *bool         `db:"proven"`
	OpenedAt       int64         `db:"opened_at"`
	ResolvedAt     sql.NullInt64 `db:"resolved_at"`
	AcknowledgedAt sql.NullInt64 `db:"acknowledged_at"`
	AcknowledgedBy string        `db:"acknowledged_by"`
	Note           string        `db:"note"`
	Waived         bool          `db:"waived"`
}

func (s *Snapshot) findingRows(clause string, args ...any) (rows []*findingRow, err error) {
	err = s.all(&rows, `
		SELECT id, kind, dataset_id, cause, detail, evidence, proven, opened_at, resolved_at, acknowledged_at, acknowledged_by, note, waived
		FROM ledger_findings WHERE deployment_id = $1 `+clause, append([]any{s.id}, args...)...)
	return rows, err
}

func (s *Snapshot) showFinding(r *findingRow) lineage.Finding {
	kind := lineage.FindingKind(r.Kind)
	finding := lineage.Finding{
		ChainID: s.ChainID, Registry: s.RegistryHex(), ID: r.ID, Kind: kind, DatasetID: r.Dataset.pointer(),
		Detail: r.Detail, NextStep: kind.NextStep(), Proven: r.Proven, OpenedAt: moment(r.OpenedAt), ResolvedAt: optionalMoment(r.ResolvedAt),
		AcknowledgedAt: optionalMoment(r.AcknowledgedAt), AcknowledgedBy: r.AcknowledgedBy, Note: r.Note, Waived: r.Waived,
	}
	// Only rowFor writes this column, from a map of strings.
	_ = json.Unmarshal([]byte(r.Evidence), &finding.Evidence)
	return finding
}

func rowFor(cause lineage.Cause) *findingRow {
	evidence := make(map[string]string, len(cause.Evidence))
	for name, value := range cause.Evidence {
		evidence[name] = text.Printable(value, maxShownID)
	}
	r := &findingRow{Kind: string(cause.Kind), Detail: text.Printable(cause.Detail, maxDetail), Evidence: mustJSON(evidence), Proven: cause.Proven}
	subject := "-"
	if cause.Dataset != nil {
		r.Dataset, subject = number{*cause.Dataset, true}, cause.Dataset.String()
	}
	if waiver := cause.Waiver; waiver != nil {
		r.AcknowledgedAt, r.AcknowledgedBy = someInt(waiver.Time.UnixMicro()), waiver.By
		r.Note, r.Waived = waiver.Reason, true
	}
	r.Cause = strings.Join([]string{r.Kind, subject, cause.Key}, " ")
	return r
}

// report makes a source's open findings those of these causes.
func (tx *Tx) report(source string, causes []lineage.Cause) error {
	open, err := tx.findingRows(`AND source = $2 AND resolved_at IS NULL ORDER BY id`, source)
	if err != nil {
		return err
	}
	return tx.reconcile(source, open, causes)
}

func (tx *Tx) reportForDatasets(hadFindings []lineage.Uint256, causes []lineage.Cause) (err error) {
	var open []*findingRow
	if len(hadFindings) > 0 {
		open, err = tx.findingRows(`AND dataset_id = ANY($2::numeric[]) AND source || '' = $3 AND resolved_at IS NULL ORDER BY id`, tx.keys(hadFindings), sourceDataset)
		if err != nil {
			return err
		}
	}
	return tx.reconcile(sourceDataset, open, causes)
}

var newFindingsTable = table{name: "ledger_findings", columns: []string{
	"deployment_id", "id", "source", "kind", "dataset_id", "cause", "detail", "evidence", "proven", "opened_at",
	"acknowledged_at", "acknowledged_by", "note", "waived",
}}

var changedFindingsTable = table{
	name: "ledger_findings", keyColumns: 2,
	columns: []string{"deployment_id", "id", "detail", "evidence", "resolved_at"},
	types:   []string{"integer", "bigint", "text", "text", "bigint"},
}

func (tx *Tx) reconcile(source string, open []*findingRow, causes []lineage.Cause) error {
	current := make(map[string]*findingRow, len(causes))
	var opened, changed []*findingRow
	for _, cause := range causes {
		if r := rowFor(cause); current[r.Cause] == nil {
			current[r.Cause], opened = r, append(opened, r)
		}
	}
	for _, r := range open {
		now := current[r.Cause]
		delete(current, r.Cause)
		switch {
		case now == nil:
			r.ResolvedAt, changed = someInt(tx.now.UnixMicro()), append(changed, r)
			tx.announceFinding(ChangeFindingResolved, r)
		case now.Detail != r.Detail || now.Evidence != r.Evidence:
			r.Detail, r.Evidence, changed = now.Detail, now.Evidence, append(changed, r)
		}
	}
	var fresh []*findingRow
	for _, r := range opened {
		if current[r.Cause] != nil {
			tx.LastFinding++
			r.ID, r.OpenedAt, fresh = tx.LastFinding, tx.now.UnixMicro(), append(fresh, r)
			tx.announceFinding(ChangeFindingOpened, r)
		}
	}
	if err := tx.update(changedFindingsTable, rowsOf(changed, func(r *findingRow, row []any) []any {
		return append(row, tx.id, r.ID, r.Detail, r.Evidence, nullableInt(r.ResolvedAt))
	})); err != nil {
		return err
	}
	return tx.insert(newFindingsTable, rowsOf(fresh, func(r *findingRow, row []any) []any {
		return append(row, tx.id, r.ID, source, r.Kind, tx.optionalKey(r.Dataset.pointer()), r.Cause, r.Detail, r.Evidence, r.Proven, r.OpenedAt,
			nullableInt(r.AcknowledgedAt), r.AcknowledgedBy, r.Note, r.Waived)
	}))
}

func (tx *Tx) announceFinding(kind ChangeType, r *findingRow) {
	tx.announce(change{kind: kind, dataset: r.Dataset.pointer(), finding: r.ID}, func() any { return tx.showFinding(r) })
}

func (s *Snapshot) findingRow(id uint64) (*findingRow, error) {
	rows, err := s.findingRows(`AND id = $2`, min(id, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("finding %d %w: `arcv-indexer findings` lists them", id, ErrNotFound)
	}
	return rows[0], nil
}

// Finding reads one finding, open or not.
func (s *Snapshot) Finding(id uint64) (lineage.Finding, error) {
	r, err := s.findingRow(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	return s.showFinding(r), nil
}

// FindingQuery chooses a page of findings, in the order in which they were opened. Its zero value asks for all open ones.
type FindingQuery struct {
	// Resolved includes those whose cause is gone.
	Resolved bool
	// Unacknowledged leaves out those that someone has taken note of.
	Unacknowledged bool
	Kind           lineage.FindingKind
	Dataset        *lineage.Uint256
	// After is the last id of the page before, or 0.
	After      uint64
	Descending bool
	Limit      int
}

// Findings reads a page of findings.
func (s *Snapshot) Findings(q FindingQuery) ([]lineage.Finding, error) {
	f := filter{taken: 1}
	if !q.Resolved {
		f.where("resolved_at IS NULL")
	}
	if q.Unacknowledged {
		f.where("acknowledged_at IS NULL")
	}
	if q.Kind != "" {
		f.where("kind = ?", string(q.Kind))
	}
	if q.Dataset != nil {
		f.where("dataset_id = ?", s.key(*q.Dataset))
	}
	var after any
	if q.After != 0 {
		after = min(q.After, math.MaxInt64)
	}
	clause := f.page("id", after, q.Descending, q.Limit)
	rows, err := s.findingRows(clause, f.args...)
	findings := make([]lineage.Finding, len(rows))
	for i, r := range rows {
		findings[i] = s.showFinding(r)
	}
	return findings, err
}

// OpenFindings counts, by kind, the findings that are neither resolved nor acknowledged.
func (s *Snapshot) OpenFindings() (map[lineage.FindingKind]int, error) {
	counts := map[lineage.FindingKind]int{}
	return counts, s.each(func(rows *sql.Rows) error {
		var kind string
		var count int
		err := rows.Scan(&kind, &count)
		counts[lineage.FindingKind(kind)] = count
		return err
	}, `SELECT kind, count(*) FROM ledger_findings WHERE deployment_id = $1 AND resolved_at IS NULL AND acknowledged_at IS NULL GROUP BY kind`, s.id)
}
