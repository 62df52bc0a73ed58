package ledger

import (
	"database/sql"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Ticket names one download: a dataset, and the artifact that it named when the work was handed out.
type Ticket struct {
	Dataset     lineage.Uint256
	ArtifactTag int64
}

// Download is a ticket with what is needed to work on it.
type Download struct {
	Ticket
	lineage.ArtifactTask
	Paid bool
	// HasProgress is set if its DownloadStore has something saved.
	HasProgress bool
}

// ticketPicker collects distinct tickets that are not under way.
type ticketPicker struct {
	db       tables.Tables
	underWay map[Ticket]bool
	taken    map[Ticket]bool
	tickets  []Ticket
}

// fill takes a query's tickets until there are upTo in all. The query's last argument is its limit.
func (p *ticketPicker) fill(upTo int, query string, args ...any) error {
	if len(p.tickets) >= upTo {
		return nil
	}
	return p.db.Each(func(rows *sql.Rows) error {
		var id tables.Number
		var ticket Ticket
		if err := rows.Scan(&id, &ticket.ArtifactTag); err != nil {
			return err
		}
		ticket.Dataset = id.Uint256
		if len(p.tickets) < upTo && !p.underWay[ticket] && !p.taken[ticket] {
			p.tickets = append(p.tickets, ticket)
			p.taken[ticket] = true
		}
		return nil
	}, query, append(args, upTo+len(p.underWay))...)
}

// DueDownloads lists up to limit tickets that are due, leaving out those already under way. The oldest
// retries have a share. Then come first tries, and then the newest retries, so that the downloads that an
// upgrade asks for all at once hold up no new dataset.
func (s *Snapshot) DueDownloads(dueBy time.Time, limit int, underWay map[Ticket]bool) ([]Ticket, error) {
	picker := ticketPicker{db: s.db, underWay: underWay, taken: map[Ticket]bool{}}
	due := tables.DueColumn(dueBy)
	err := picker.fill(limit/retryShare, `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due <= $2 ORDER BY artifact_due LIMIT $3`, s.id, due)
	if err != nil {
		return nil, err
	}
	err = picker.fill(limit, `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_priority IS NOT NULL ORDER BY artifact_priority DESC LIMIT $2`, s.id)
	if err != nil {
		return nil, err
	}
	err = picker.fill(limit, `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due <= $2 ORDER BY artifact_due DESC LIMIT $3`, s.id, due)
	return picker.tickets, err
}

// DuePaidDownloads is DueDownloads for the datasets whose settlement waits for their download.
func (s *Snapshot) DuePaidDownloads(dueBy time.Time, limit int, underWay map[Ticket]bool) ([]Ticket, error) {
	const selectRetries = `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due <= $2 AND amount IS NOT NULL AND status <> 'final' ORDER BY artifact_due LIMIT $3`
	picker := ticketPicker{db: s.db, underWay: underWay, taken: map[Ticket]bool{}}
	due := tables.DueColumn(dueBy)
	if err := picker.fill(limit/retryShare, selectRetries, s.id, due); err != nil {
		return nil, err
	}
	retriesAreLeft := len(picker.tickets) == limit/retryShare
	err := picker.fill(limit, `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_priority >= $2 ORDER BY artifact_priority DESC LIMIT $3`, s.id, int64(lineage.PaidPriority))
	if err == nil && retriesAreLeft {
		err = picker.fill(limit, selectRetries, s.id, due)
	}
	return picker.tickets, err
}

// Downloads redeems the tickets whose datasets still name the same artifact and still have that work open.
func (s *Snapshot) Downloads(tickets []Ticket) (downloads []Download, err error) {
	ids := make([]lineage.Uint256, len(tickets))
	wanted := make(map[Ticket]bool, len(tickets))
	for i, ticket := range tickets {
		ids[i], wanted[ticket] = ticket.Dataset, true
	}
	open, err := s.db.OpenDownloads(ids)
	if err != nil {
		return nil, err
	}

	saved, err := s.progressOf(ids)
	if err != nil {
		return nil, err
	}

	var needFacts []lineage.Uint256
	for _, row := range open {
		ticket := Ticket{row.Dataset, row.ArtifactTag}
		if !wanted[ticket] {
			continue
		}
		// A first try needs only the row, unless that shows an odd id with escapes.
		if row.FirstTry && plan.Tag(row.Shown.Fingerprint()) == row.ArtifactTag {
			task := lineage.ArtifactTask{Artifact: row.Shown, Mapping: s.Rules.Mapping}
			downloads = append(downloads, Download{ticket, task, row.Paid, saved[ticket] != nil})
		} else {
			needFacts = append(needFacts, row.Dataset)
		}
	}
	err = s.eachListed(needFacts, func(dataset *plan.Stored) {
		ticket := Ticket{dataset.DatasetID, dataset.Row.ArtifactTag}
		task := dataset.ArtifactTask(s.Rules, dataset.Row.Schedules.Artifact.Again)
		downloads = append(downloads, Download{ticket, task, dataset.Row.Amount.Valid, saved[ticket] != nil})
	})
	return downloads, err
}

// FinalArtifact is a final dataset, with the bytes that it takes to fetch it again.
type FinalArtifact struct {
	Dataset lineage.Uint256
	Size    int64
}

// FinalArtifacts pages through the final datasets in the order of their ids.
func (s *Snapshot) FinalArtifacts(after *lineage.Uint256, limit int) (artifacts []FinalArtifact, err error) {
	ids, err := s.DatasetIDs(DatasetQuery{Statuses: []lineage.Status{lineage.StatusFinal}, After: after, Limit: limit})
	if err != nil {
		return nil, err
	}
	err = s.eachListed(ids, func(dataset *plan.Stored) {
		artifact := FinalArtifact{Dataset: dataset.DatasetID}
		if evidence := s.decide(dataset).ArtifactEvidence; evidence != nil {
			artifact.Size = evidence.Size
		}
		artifacts = append(artifacts, artifact)
	})
	return artifacts, err
}
