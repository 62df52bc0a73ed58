package ledger

import (
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Ticket names one download: a dataset, and the artifact that it named when the work was handed out.
type Ticket struct {
	Dataset     lineage.Uint256 `json:"dataset"`
	ArtifactTag int64           `json:"artifact,string"`
}

// Download is a ticket with what is needed to work on it.
type Download struct {
	Ticket
	lineage.ArtifactTask
}

const (
	oldestDueDownloads = `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due BETWEEN $2 AND $3 ORDER BY artifact_due LIMIT $4`
	newestDueDownloads = `
		SELECT dataset_id, artifact_tag FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due BETWEEN $2 AND $3 ORDER BY artifact_due DESC LIMIT $4`
)

// DueDownloads lists up to limit tickets that are due, leaving out those already under way. The oldest
// retries have a share. Then come first tries, and then the newest retries, so that the downloads that an
// upgrade asks for all at once hold up no new dataset.
func (s *Snapshot) DueDownloads(dueBy time.Time, limit int, underWay map[Ticket]bool) (tickets []Ticket, err error) {
	taken := map[Ticket]bool{}
	fill := func(query string, dueFrom, dueTo int64, upTo int) error {
		if len(tickets) >= upTo {
			return nil
		}
		return s.each(func(rows *sql.Rows) error {
			var id number
			var ticket Ticket
			err := rows.Scan(&id, &ticket.ArtifactTag)
			if ticket.Dataset = id.Uint256; !underWay[ticket] && !taken[ticket] && len(tickets) < upTo {
				tickets, taken[ticket] = append(tickets, ticket), true
			}
			return err
		}, query, s.id, dueFrom, dueTo, upTo+len(underWay))
	}
	if err := fill(oldestDueDownloads, 0, dueBy.UnixMicro(), limit/retryShare); err != nil {
		return nil, err
	}
	if err := fill(oldestDueDownloads, math.MinInt64, -1, limit); err != nil {
		return nil, err
	}
	err = fill(newestDueDownloads, 0, dueBy.UnixMicro(), limit)
	return tickets, err
}

// Downloads redeems the tickets whose datasets still name the same artifact and are still owed work.
func (s *Snapshot) Downloads(tickets []Ticket) (downloads []Download, err error) {
	ids, wanted := make([]lineage.Uint256, len(tickets)), make(map[Ticket]bool, len(tickets))
	for i, ticket := range tickets {
		ids[i], wanted[ticket] = ticket.Dataset, true
	}
	// A first try needs only the row, unless that shows an odd id with escapes.
	var needFacts []lineage.Uint256
	err = s.each(func(rows *sql.Rows) error {
		var id number
		var d Download
		var due int64
		if err := rows.Scan(&id, &d.ArtifactTag, &due, fixed(d.Artifact.DataSHA256[:]), &d.Artifact.ArweaveTxID); err != nil {
			return err
		}
		switch d.Dataset = id.Uint256; {
		case !wanted[d.Ticket]:
		case due < 0 && tagOf(d.Artifact.Fingerprint()) == d.ArtifactTag:
			downloads = append(downloads, d)
		default:
			needFacts = append(needFacts, d.Dataset)
		}
		return nil
	}, `
		SELECT dataset_id, artifact_tag, artifact_due, data_sha256, arweave_tx_id FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) AND artifact_due + 0 IS NOT NULL`, s.id, s.keys(distinct(ids)))
	if err != nil {
		return nil, err
	}
	slices.Reverse(downloads)
	files, err := s.files(needFacts, nil)
	for _, f := range files {
		artifact, _ := f.Artifact()
		task := lineage.ArtifactTask{Artifact: artifact, Prior: lineage.Latest(f.Artifacts, artifact.Fingerprint()), Again: f.row.artifact.again}
		downloads = append(downloads, Download{Ticket{f.DatasetID, f.row.artifactTag}, task})
	}
	return downloads, err
}
