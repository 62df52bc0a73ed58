package ledger

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// batchSize bounds the datasets whose facts are in memory at once.
const batchSize = 5000

// Tx changes a ledger. Its reads show the facts that it has added, but not their datasets, which are decided as it commits.
type Tx struct {
	Snapshot
	// before is the deployment as the Tx began.
	before     Deployment
	now        time.Time
	hasWebhook bool
	edits      plan.Edits
	// newDatasets has the canonical events of the datasets that this Tx is the first to hear of.
	newDatasets map[lineage.Uint256][]lineage.Observation
	// withoutTwins has the submissions that had no twin when this Tx added them.
	withoutTwins map[*lineage.Event]bool
	// seenRewards are what state has given in this Tx.
	seenRewards    []tables.SeenReward
	paymentRewards []paymentReward
	// decided counts the datasets that it has decided.
	decided     int
	comparisons comparisons
}

// Update is the one write path. It holds the deployment's lock while write runs, so write must make no network call.
func (l *Ledger) Update(ctx context.Context, write func(*Tx) error) error {
	var tx *Tx
	err := l.store.db.Write(ctx, func(db *database.Tx) (err error) {
		if tx, err = l.begin(db); err != nil {
			return err
		}
		if err := write(tx); err != nil {
			return err
		}
		if err := tx.saveRewards(); err != nil {
			return err
		}
		if err := tx.savePaymentRewards(); err != nil {
			return err
		}
		if err := tx.decideAffected(); err != nil {
			return err
		}
		if err := tx.reportConflicts(); err != nil {
			return err
		}
		if err := tx.reportDuplicates(); err != nil {
			return err
		}
		return tx.saveDeployment()
	})
	if err != nil {
		return err
	}
	if tx.decided > 0 || tx.FeedPosition != tx.before.FeedPosition {
		l.wake()
	}
	if tx.comparisons.queued {
		l.store.makeDueComparisons(ctx)
	}
	return nil
}

func (l *Ledger) begin(db *database.Tx) (*Tx, error) {
	snapshot, err := l.snapshot(db, db.SQL(lockDeployment))
	if err != nil {
		return nil, err
	}
	tx := &Tx{
		Snapshot:     snapshot,
		before:       snapshot.Deployment,
		now:          l.store.now().Truncate(time.Microsecond).UTC(),
		edits:        plan.Edits{Offers: map[lineage.Uint256]*lineage.Offer{}},
		newDatasets:  map[lineage.Uint256][]lineage.Observation{},
		withoutTwins: map[*lineage.Event]bool{},
	}
	err = db.Each(func(rows *sql.Rows) error { return rows.Scan(&tx.hasWebhook, &tx.comparisons.due) }, `
		SELECT EXISTS (SELECT 1 FROM ledger_webhooks WHERE deployment_id = $1),
		       EXISTS (SELECT 1 FROM ledger_due_comparisons WHERE deployment_id = $1)`, l.id)
	return tx, err
}

// decideAffected decides again every dataset whose inputs the Tx has changed.
func (tx *Tx) decideAffected() error {
	affected, err := tx.findAffected()
	if err != nil {
		return err
	}
	shortcuts := tables.Shortcuts{New: tx.newDatasets, MayHaveTwin: affected.mayHaveTwin}
	for ids := range slices.Chunk(affected.ids, batchSize) {
		if err := tx.decideBatch(ids, shortcuts); err != nil {
			return err
		}
	}
	if !affected.all {
		return nil
	}
	return tx.eachPageOfIDs(func(ids []lineage.Uint256) error {
		return tx.decideBatch(slices.DeleteFunc(ids, affected.has), shortcuts)
	})
}

// decideBatch loads, plans and applies.
func (tx *Tx) decideBatch(ids []lineage.Uint256, shortcuts tables.Shortcuts) error {
	datasets, err := tx.db.Load(ids, shortcuts)
	if err != nil {
		return err
	}
	findings, err := tx.db.OpenFindingsOf(withFindings(datasets))
	if err != nil {
		return err
	}
	tx.decided += len(datasets)
	writes := plan.Datasets(tx.planBasis(), datasets, tx.edits.Offers, findings)
	tx.comparisons.notePayments(datasets, writes)
	return tx.apply(writes)
}

func withFindings(datasets []*plan.Stored) (ids []lineage.Uint256) {
	for _, dataset := range datasets {
		if dataset.Row != nil && dataset.Row.HasFindings {
			ids = append(ids, dataset.DatasetID)
		}
	}
	return ids
}

func (tx *Tx) planBasis() plan.Basis {
	basis := *tx.basis()
	basis.PriorRules = tx.before.Rules
	basis.Now = tx.now
	basis.LastFinding = tx.lastFinding
	basis.HasWebhook = tx.hasWebhook
	return basis
}

// apply numbers changes from the counter on the locked row, so positions follow commit order with no gaps.
func (tx *Tx) apply(p *plan.Plan) error {
	if err := tx.db.Apply(p, tx.now, tx.FeedPosition); err != nil {
		return err
	}
	tx.FeedPosition += uint64(len(p.Changes))
	tx.lastFinding += uint64(len(p.OpenedFindings))
	return nil
}
