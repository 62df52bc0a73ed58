package ledger

import (
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// settle decides again every dataset that the Tx bears on, and writes what follows.
func (tx *Tx) settle() error {
	if err := tx.markUnheardOf(); err != nil {
		return err
	}
	if err := tx.writeAddedEvents(); err != nil {
		return err
	}
	if err := tx.touchRelatives(); err != nil {
		return err
	}
	for ids := range slices.Chunk(slices.SortedFunc(maps.Keys(tx.touched), lineage.Uint256.Compare), batchSize) {
		if err := tx.settleBatch(ids); err != nil {
			return err
		}
	}
	if tx.touchedAll {
		if err := tx.eachPageOfIDs(tx.settleUntouched); err != nil {
			return err
		}
	}
	if tx.rivalsChanged {
		if err := tx.reportRivals(); err != nil {
			return err
		}
	}
	return tx.writeChanges()
}

// markUnheardOf finds the new datasets above every stored id. Ids rise, so in a backfill that is nearly all.
func (tx *Tx) markUnheardOf() error {
	if len(tx.added) == 0 {
		return nil
	}
	highest, err := tx.ids(`SELECT dataset_id FROM ledger_events WHERE deployment_id = $1 AND dataset_id IS NOT NULL ORDER BY dataset_id DESC LIMIT 1`, tx.id)
	for id, n := range tx.touched {
		n.unheardOf = !n.restood && (len(highest) == 0 || id.Compare(highest[0]) > 0)
	}
	return err
}

func (tx *Tx) settleUntouched(ids []lineage.Uint256) error {
	return tx.settleBatch(slices.DeleteFunc(ids, func(id lineage.Uint256) bool { return tx.touched[id] != nil }))
}

func (s *Snapshot) eachPageOfIDs(visit func([]lineage.Uint256) error) error {
	query := DatasetQuery{Limit: batchSize}
	for {
		ids, err := s.datasetIDs(query)
		if err != nil || len(ids) == 0 {
			return err
		}
		query.After = new(ids[len(ids)-1])
		if err := visit(ids); err != nil {
			return err
		}
	}
}

// touchRelatives follows a changed submission to its twins, and a changed bounty to its datasets.
func (tx *Tx) touchRelatives() error {
	var submissions []*lineage.Event
	var bounties []lineage.Uint256
	for _, event := range tx.shifted {
		if event.Kind == lineage.BountyCreated {
			bounties = append(bounties, event.BountyID)
		} else {
			submissions = append(submissions, event)
		}
	}
	if len(bounties) > 0 {
		if err := tx.touchWhere(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND bounty_id = ANY($2::numeric[])`, tx.id, tx.keys(distinct(bounties))); err != nil {
			return err
		}
	}
	return tx.touchTwins(submissions)
}
