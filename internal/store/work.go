package store

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Untried is the due time of work that waits for no clock: first tries, and whatever was asked for at once.
var Untried = time.UnixMicro(0)

// retryShare keeps one in so many places of a batch for retries, which would otherwise wait for all of a backfill's first tries.
const retryShare = 4

// ChainWork lists about limit datasets whose chain checks are due, the newest first tries first.
// Payments of one block are never split, so that the block is fetched once.
func (s *Snapshot) ChainWork(dueBy time.Time, limit int) ([]lineage.ChainTask, error) {
	ids, err := s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND chain_due BETWEEN 0 AND $2 ORDER BY chain_due LIMIT $3`,
		s.id, dueBy.UnixMicro(), limit/retryShare)
	if err != nil {
		return nil, err
	}
	var lastDue int64
	if err := s.each(func(rows *sql.Rows) error {
		var id number
		err := rows.Scan(&id, &lastDue)
		ids = append(ids, id.Uint256)
		return err
	}, `SELECT dataset_id, chain_due FROM ledger_datasets WHERE deployment_id = $1 AND chain_due <= $2 ORDER BY chain_due LIMIT $3`,
		s.id, dueBy.UnixMicro(), limit-len(ids)); err != nil {
		return nil, err
	}
	if len(ids) == limit && lastDue < 0 {
		rest, err := s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND chain_due = $2`, s.id, lastDue)
		if err != nil {
			return nil, err
		}
		ids = append(ids, rest...)
	}
	files, err := s.files(distinct(ids), nil)
	if err != nil {
		return nil, err
	}
	tasks := make([]lineage.ChainTask, len(files))
	for i, f := range files {
		tasks[i] = new(s.decide(f, s.store.now())).ChainTask(f.DatasetID, f.row.chain.again)
	}
	return tasks, nil
}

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

// DueDownloads lists up to limit tickets that are due, leaving out those already under way.
func (s *Snapshot) DueDownloads(dueBy time.Time, limit int, underWay map[Ticket]bool) (tickets []Ticket, err error) {
	taken := map[Ticket]bool{}
	fill := func(dueFrom int64, upTo int) error {
		return s.each(func(rows *sql.Rows) error {
			var id number
			var ticket Ticket
			err := rows.Scan(&id, &ticket.ArtifactTag)
			if ticket.Dataset = id.Uint256; !underWay[ticket] && !taken[ticket] && len(tickets) < upTo {
				tickets, taken[ticket] = append(tickets, ticket), true
			}
			return err
		}, `SELECT dataset_id, artifact_tag FROM ledger_datasets WHERE deployment_id = $1 AND artifact_due BETWEEN $2 AND $3 ORDER BY artifact_due LIMIT $4`,
			s.id, dueFrom, dueBy.UnixMicro(), upTo+len(underWay))
	}
	if err := fill(0, limit/retryShare); err != nil {
		return nil, err
	}
	err = fill(math.MinInt64, limit)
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

// RetryNow makes every check that waits for a later try due at once.
func (tx *Tx) RetryNow() error {
	if err := tx.exec(`UPDATE ledger_datasets SET chain_due = 0 WHERE deployment_id = $1 AND chain_due > 0`, tx.id); err != nil {
		return err
	}
	return tx.exec(`UPDATE ledger_datasets SET artifact_due = 0 WHERE deployment_id = $1 AND artifact_due > 0`, tx.id)
}

// Reverify asks for all of a dataset's checks to be made again. What has passed stands unless it is contradicted.
func (tx *Tx) Reverify(id lineage.Uint256) error {
	if _, err := tx.listed(id); err != nil {
		return err
	}
	tx.touch(id).reverify = true
	return tx.forgetShards(id)
}

// Refetch asks for a verified artifact to be downloaded again.
func (tx *Tx) Refetch(id lineage.Uint256) error {
	tx.touch(id).refetch = true
	return tx.forgetShards(id)
}

// NoticeStalls decides again what has long been owed work, in case nothing is doing that work.
// The search is made before taking the lock, since a backlog can be long.
func (l *Ledger) NoticeStalls(ctx context.Context) error {
	ids, err := Get(ctx, l, (*Snapshot).overdue)
	if err != nil || len(ids) == 0 {
		return err
	}
	return l.Update(ctx, func(tx *Tx) error {
		for _, id := range ids {
			tx.touch(id)
		}
		return nil
	})
}

func (s *Snapshot) overdue() ([]lineage.Uint256, error) {
	return s.ids(`
		SELECT dataset_id FROM ledger_datasets
		WHERE deployment_id = $1 AND chain_due IS NOT NULL AND status_at <= $2 AND status || '' = 'verifying'
		UNION
		SELECT dataset_id FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due IS NOT NULL AND status_at <= $2 AND checks LIKE '%w'
		EXCEPT
		SELECT dataset_id FROM ledger_findings WHERE deployment_id = $1 AND resolved_at IS NULL AND kind = 'check_stalled'`,
		s.id, s.store.now().Add(-s.Rules.StallAfter).UnixMicro())
}

// FinalArtifact is a final dataset, with the bytes that it takes to fetch it again.
type FinalArtifact struct {
	Dataset lineage.Uint256
	Size    int64
}

// FinalArtifacts pages through the final datasets in the order of their ids.
func (s *Snapshot) FinalArtifacts(after *lineage.Uint256, limit int) ([]FinalArtifact, error) {
	ids, err := s.datasetIDs(DatasetQuery{Status: lineage.StatusFinal, After: after, Limit: limit})
	if err != nil {
		return nil, err
	}
	files, err := s.files(ids, nil)
	artifacts := make([]FinalArtifact, len(files))
	for i, f := range files {
		artifacts[i].Dataset = f.DatasetID
		if evidence := s.decide(f, s.store.now()).ArtifactEvidence; evidence != nil {
			artifacts[i].Size = evidence.Size
		}
	}
	return artifacts, err
}

// HasUntriedWork reports whether any work that can be done now waits for no clock.
func (s *Snapshot) HasUntriedWork() (untried bool, err error) {
	if s.Halted() {
		return false, nil
	}
	err = s.get(&untried, `
		SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_due <= 0)
		    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND artifact_due <= 0)`, s.id)
	return untried, err
}
