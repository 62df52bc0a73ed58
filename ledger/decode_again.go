package ledger

import (
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// errReadsOtherwise ends the search for an event that a new ABI would change.
var errReadsOtherwise = errors.New("an event reads otherwise")

// keepsFacts reports whether a contract only adds to what the stored one reads. It may also drop a later version
// that no stored event needs, so that an ABI which was added by mistake can be replaced.
func (s *Snapshot) keepsFacts(contract *bindings.Contract) (bool, error) {
	stored, err := s.Contract()
	if err != nil || !contract.KeepsFirstVersionOf(stored) {
		return false, err
	}
	if contract.Extends(stored) {
		return true, nil
	}
	err = s.eachPageOfLogs(func(logs []*lineage.HeldLog) error {
		for _, log := range logs {
			counts := log.Standing == lineage.Canonical && log.Kind != lineage.OtherEvent
			if counts && contract.ReadAgain(&log.Log).Event != log.Event {
				return errReadsOtherwise
			}
		}
		return nil
	})
	if errors.Is(err, errReadsOtherwise) {
		return false, nil
	}
	return err == nil, err
}

// decodeAgain reads the stored logs under the ABI that the ledger has just adopted.
// Those that read as before are left alone, and so are their datasets.
func (tx *Tx) decodeAgain(contract *bindings.Contract) error {
	err := tx.eachPageOfLogs(func(logs []*lineage.HeldLog) error {
		changes := lineage.ReadAgain(logs, contract.ReadAgain)
		var heights []uint64
		for _, change := range changes {
			if !change.IsNew() {
				continue
			}
			// The new ABI must not take an event away, as it would by making it ambiguous.
			if err := contract.Misfit(&change.Log.Log); err != nil {
				return err
			}
			heights = append(heights, change.Log.Block.Number)
		}
		if err := tx.proveAgain(heights); err != nil {
			return err
		}
		_, err := tx.storeLogs(changes)
		return err
	})
	if err != nil {
		return err
	}
	// What the audit remembers, and what could not be checked, was read under the old ABI.
	if err := tx.SetBookmark(BookmarkAudit, nil); err != nil {
		return err
	}
	if err := tx.RetryNow(); err != nil {
		return err
	}
	// The logs that a format 1 ledger did not keep must be fetched.
	backlog, err := tx.LogBacklog()
	if err != nil || backlog == nil {
		return err
	}
	return tx.queueRescan(backlog.First, backlog.Last)
}

// proveAgain has the receipts of proved blocks taken again, since their proofs lack the events that were not known then.
func (tx *Tx) proveAgain(heights []uint64) error {
	known, err := tx.db.KnownBlocksAt(heights)
	if err != nil {
		return err
	}
	var proved []uint64
	for _, height := range slices.Compact(heights) {
		if !known[height].Proved {
			continue
		}
		proved = append(proved, height)
		err := tx.db.Exec(`UPDATE ledger_read_blocks SET kept_every_log = false WHERE deployment_id = $1 AND block_number = $2`,
			tx.id, height)
		if err != nil {
			return err
		}
	}
	return tx.db.WantProofs(proved)
}

// eachPageOfLogs visits every observation, in whole blocks.
func (s *Snapshot) eachPageOfLogs(visit func([]*lineage.HeldLog) error) error {
	for first := uint64(0); ; {
		logs, err := s.db.LogsAfter(first, batchSize)
		if err != nil || len(logs) == 0 {
			return err
		}
		if err := visit(logs); err != nil {
			return err
		}
		first = logs[len(logs)-1].Block.Number + 1
	}
}
