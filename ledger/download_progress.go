package ledger

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	bookmarkUnpaidUse        Bookmark = "unpaid_use"
	bookmarkDownloadSettings Bookmark = "download_settings"
)

// SavedDownload is what a slice leaves for the next, in any process.
type SavedDownload struct {
	// State is the verifier's.
	State    []byte
	Progress lineage.DownloadProgress
	// UnderWay is false between two attempts. Crawling ones go behind the others.
	UnderWay, Crawling bool
	// Doublings is how often its time limit has been doubled.
	Doublings int
}

// LongDownload is an attempt that has been begun, and has not ended.
type LongDownload struct {
	Ticket
	// Paid is set if a settlement waits for it, and Due unless it has been postponed.
	Paid, Due bool
	Crawling  bool
	Doublings int
}

// LongDownloads lists them all in the order in which they should go on: paid ones first, crawling ones last, and otherwise in turn.
func (s *Snapshot) LongDownloads(dueBy time.Time) (downloads []LongDownload, err error) {
	err = s.db.Each(func(rows *sql.Rows) error {
		var id tables.Number
		var d LongDownload
		err := rows.Scan(&id, &d.ArtifactTag, &d.Paid, &d.Due, &d.Crawling, &d.Doublings)
		d.Dataset = id.Uint256
		downloads = append(downloads, d)
		return err
	}, s.db.SQL(selectLongDownloads), s.id, tables.DueColumn(dueBy))
	return downloads, err
}

var selectLongDownloads = database.Statement{
	Postgres: `
		SELECT p.dataset_id, p.artifact_tag, d.amount IS NOT NULL AND d.status <> 'final' AS paid,
		       coalesce(d.artifact_due, 0) <= $2, p.crawling, p.doublings
		FROM ledger_downloads p, LATERAL (
			SELECT * FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = p.dataset_id OFFSET 0
		) AS d
		WHERE p.deployment_id = $1 AND p.under_way
		  AND d.artifact_tag = p.artifact_tag AND coalesce(d.artifact_priority, d.artifact_due) IS NOT NULL
		ORDER BY paid DESC, p.crawling, p.saved_at, p.dataset_id`,
	SQLite: `
		SELECT p.dataset_id, p.artifact_tag, d.amount IS NOT NULL AND d.status <> 'final' AS paid,
		       coalesce(d.artifact_due, 0) <= $2, p.crawling, p.doublings
		FROM ledger_downloads p CROSS JOIN ledger_datasets d
		WHERE p.deployment_id = $1 AND p.under_way AND d.deployment_id = $1 AND d.dataset_id = p.dataset_id
		  AND d.artifact_tag = p.artifact_tag AND coalesce(d.artifact_priority, d.artifact_due) IS NOT NULL
		ORDER BY paid DESC, p.crawling, p.saved_at, p.dataset_id`,
}

var selectProgress = database.Statement{
	Postgres: `
		SELECT dataset_id, artifact_tag, bytes, total_bytes, shards, total_shards, saved_at FROM ledger_downloads
		WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`,
	SQLite: `
		SELECT dataset_id, artifact_tag, bytes, total_bytes, shards, total_shards, saved_at FROM ledger_downloads
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}

// progressOf reads what is saved for some datasets, whichever artifact it is of.
func (s *Snapshot) progressOf(ids []lineage.Uint256) (map[Ticket]*lineage.DownloadProgress, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	progress := map[Ticket]*lineage.DownloadProgress{}
	err := s.db.Each(func(rows *sql.Rows) error {
		var id tables.Number
		var tag, savedAt int64
		var p lineage.DownloadProgress
		err := rows.Scan(&id, &tag, &p.Bytes, &p.TotalBytes, &p.Shards, &p.TotalShards, &savedAt)
		p.UpdatedAt = tables.Time(savedAt)
		progress[Ticket{id.Uint256, tag}] = &p
		return err
	}, s.db.SQL(selectProgress), s.id, s.db.Keys(ids))
	return progress, err
}

// IsWanted reports whether a download should go on. It should not after a rejection, a reorg that
// names another artifact, another process's verdict, or a request to fetch everything anew.
func (s *Snapshot) IsWanted(d *Download) (wanted bool, err error) {
	err = s.db.Get(&wanted, `
		SELECT EXISTS (
			SELECT 1 FROM ledger_datasets
			WHERE deployment_id = $1 AND dataset_id = $2 AND artifact_tag = $3
			  AND coalesce(artifact_priority, artifact_due) IS NOT NULL AND (NOT artifact_again OR $4))`,
		s.id, s.db.Key(d.Dataset), d.ArtifactTag, d.Again)
	return wanted, err
}

// SaveDownload stores a download's progress, and reports whether it is still wanted. If not, it stores nothing.
func (tx *Tx) SaveDownload(d *Download, saved SavedDownload) (wanted bool, err error) {
	if wanted, err = tx.IsWanted(d); !wanted {
		return false, err
	}
	fingerprint, progress := d.Artifact.Fingerprint(), saved.Progress
	return true, tx.db.Exec(`
		INSERT INTO ledger_downloads (
			deployment_id, dataset_id, fingerprint, artifact_tag, under_way, crawling, doublings,
			bytes, total_bytes, shards, total_shards, saved_at, state)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (deployment_id, dataset_id) DO UPDATE SET
			fingerprint = excluded.fingerprint, artifact_tag = excluded.artifact_tag,
			under_way = excluded.under_way, crawling = excluded.crawling, doublings = excluded.doublings,
			bytes = excluded.bytes, total_bytes = excluded.total_bytes, shards = excluded.shards, total_shards = excluded.total_shards,
			saved_at = excluded.saved_at, state = excluded.state`,
		tx.id, tx.db.Key(d.Dataset), fingerprint[:], d.ArtifactTag, saved.UnderWay, saved.Crawling, saved.Doublings,
		progress.Bytes, progress.TotalBytes, progress.Shards, progress.TotalShards, tx.now.UnixMicro(), saved.State)
}

// PostponeDownload makes an unfinished download wait, without counting a try. A payment or RetryNow ends the wait,
// and there is none if the payment has come since the download was read.
func (tx *Tx) PostponeDownload(d *Download, wait time.Duration) error {
	return tx.db.Exec(`
		UPDATE ledger_datasets SET artifact_priority = NULL, artifact_due = $4
		WHERE deployment_id = $1 AND dataset_id = $2 AND artifact_tag = $3 AND coalesce(artifact_priority, artifact_due) IS NOT NULL
		  AND (amount IS NULL OR $5)`,
		tx.id, tx.db.Key(d.Dataset), d.ArtifactTag, tables.DueColumn(tx.now.Add(wait)), d.Paid)
}

var deleteProgress = []database.Statement{{
	Postgres: `DELETE FROM ledger_downloads WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`,
	SQLite:   `DELETE FROM ledger_downloads WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}, {
	Postgres: `DELETE FROM ledger_download_parts WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`,
	SQLite:   `DELETE FROM ledger_download_parts WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}}

// ForgetDownloads deletes the saved progress of some datasets, but not their verified shards.
func (tx *Tx) ForgetDownloads(ids []lineage.Uint256) error {
	if len(ids) == 0 {
		return nil
	}
	keys := tx.db.Keys(ids)
	for _, statement := range deleteProgress {
		if err := tx.db.Exec(tx.db.SQL(statement), tx.id, keys); err != nil {
			return err
		}
	}
	return nil
}

// forgetProgress makes the next download fetch every byte. Progress is not evidence: the verdict stands meanwhile.
func (tx *Tx) forgetProgress(dataset lineage.Uint256) error {
	if err := tx.ForgetDownloads([]lineage.Uint256{dataset}); err != nil {
		return err
	}
	return tx.db.Exec(`DELETE FROM ledger_shards WHERE deployment_id = $1 AND dataset_id = $2`, tx.id, tx.db.Key(dataset))
}

// ForgetUnwantedDownloads deletes the progress that rejections, reorgs, rewinds and rescopes have left behind.
func (l *Ledger) ForgetUnwantedDownloads(ctx context.Context) error {
	ids, err := Get(ctx, l, func(s *Snapshot) ([]lineage.Uint256, error) {
		return s.db.IDs(`
			SELECT dataset_id FROM (
				SELECT dataset_id FROM ledger_downloads WHERE deployment_id = $1
				UNION
				SELECT dataset_id FROM ledger_download_parts WHERE deployment_id = $1
			) AS saved
			WHERE (
				SELECT coalesce(artifact_priority, artifact_due) FROM ledger_datasets
				WHERE deployment_id = $1 AND dataset_id = saved.dataset_id
			) IS NULL`, s.id)
	})
	if err != nil || len(ids) == 0 {
		return err
	}
	return l.Update(ctx, func(tx *Tx) error { return tx.ForgetDownloads(ids) })
}

// UnpaidUse is what the downloads of unpaid datasets have lately fetched, in all processes.
func (s *Snapshot) UnpaidUse() (use lineage.UnpaidUse, err error) {
	err = s.Bookmark(bookmarkUnpaidUse, &use)
	return use, err
}

// AddUnpaidUse counts bytes against a budget of so many a day.
func (tx *Tx) AddUnpaidUse(bytes, budget int64) (lineage.UnpaidUse, error) {
	use, err := tx.UnpaidUse()
	if err != nil {
		return use, err
	}
	use = use.Add(bytes, budget, tx.now)
	return use, tx.SetBookmark(bookmarkUnpaidUse, use)
}

// DownloadSettings are those that can turn a download that has failed into one that passes.
type DownloadSettings struct {
	// Gateways hold no secret.
	Gateways     []string `json:"gateways"`
	MaxSize      int64    `json:"max_size"`
	UnpaidBudget int64    `json:"unpaid_budget"`
}

// NoteDownloadSettings calls RetryNow if a gateway is new or a limit is higher than the last time.
func (tx *Tx) NoteDownloadSettings(settings DownloadSettings) error {
	var last DownloadSettings
	if err := tx.Bookmark(bookmarkDownloadSettings, &last); err != nil {
		return err
	}
	newGateway := slices.ContainsFunc(settings.Gateways, func(name string) bool { return !slices.Contains(last.Gateways, name) })
	if newGateway || settings.MaxSize > last.MaxSize || settings.UnpaidBudget > last.UnpaidBudget {
		if err := tx.RetryNow(); err != nil {
			return err
		}
	}
	return tx.SetBookmark(bookmarkDownloadSettings, settings)
}
