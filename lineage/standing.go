package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Standing says whether the ledger counts an observed log.
type Standing string

// The standings. Logs are never deleted: they change standing.
const (
	Canonical Standing = "canonical"
	// Orphaned logs are in a block that left the chain. They return if it does.
	Orphaned Standing = "orphaned"
	// Conflicting logs have a canonical log's position and other content, until receipts settle it.
	Conflicting Standing = "conflicting"
	// Refuted logs were reported by a node, and are not in their block's proved receipts.
	Refuted Standing = "refuted"
)

// Standings lists them all.
var Standings = [...]Standing{Canonical, Orphaned, Conflicting, Refuted}

// KnownBlock is a block whose hash the ledger holds.
type KnownBlock struct {
	Hash common.Hash
	// Read is true once the block's receipts were taken, and Proved if they hashed to its root.
	Read, Proved bool
	// KeptEveryLog is false if only the settlement events were taken from those receipts, and only
	// the payments' proofs kept, as format 1 did.
	KeptEveryLog bool
}

// rulesOut reports whether proved receipts show that a log which the ledger does not count was never emitted.
// counted is the canonical log at its position, or nil.
func (b KnownBlock) rulesOut(log *Log, counted *HeldLog) bool {
	if !b.Proved {
		return false
	}
	if b.KeptEveryLog {
		return true
	}
	differsOnlyInBytes := counted != nil && counted.Event == log.Event
	return log.Kind.OfDataset() && !differsOnlyInBytes
}

// LogChange is an observation that is new, or is to be stored otherwise than it was.
type LogChange struct {
	// Log is as it is to be stored.
	Log *HeldLog
	// Was is its standing before, or empty if it is new.
	Was Standing
	// GainsContent is set if it was stored without its bytes.
	GainsContent bool
}

// IsNew reports whether the ledger has not seen the log before.
func (c LogChange) IsNew() bool { return c.Was == "" }

// Alters reports whether the log gained or lost a standing.
func (c LogChange) Alters(standing Standing) bool {
	return (c.Was == standing) != (c.Log.Standing == standing)
}

// BearsOnSettlements reports whether one of the events that decisions rest on began or ceased to count.
func (c LogChange) BearsOnSettlements() bool {
	return c.Log.Kind != OtherEvent && c.Alters(Canonical)
}

// EscapesAudit reports whether the ledger has gained a log or bytes that the contract's state cannot confirm.
func (c LogChange) EscapesAudit() bool {
	return c.GainsContent || (c.Log.Kind == OtherEvent && c.Alters(Canonical))
}

// Observe takes a node's word for new logs, and never over what the ledger already holds.
// held and known are all that the ledger has of the blocks that were read.
func Observe(held []*HeldLog, known map[uint64]KnownBlock, seen []Log) []LogChange {
	logs := newLogSet(held)
	logs.orphanOffChain(known)
	for i := range seen {
		log := &seen[i]
		block, isKnown := known[log.Block.Number]
		same, counted := logs.agreeingWith(log), logs.canonicalAt(log.Position)
		switch {
		case same != nil && same == counted:
			logs.record(log, Canonical)
		case isKnown && block.Hash != log.Block.Hash:
			logs.record(log, Orphaned)
		case counted != nil && log.isReadOtherwiseThan(&counted.Log):
			counted.Standing = Orphaned
			logs.record(log, Canonical)
		case block.rulesOut(log, counted):
			logs.record(log, Refuted)
		case block.Proved && same != nil && same.Standing == Refuted:
			// Its refutation stands, whichever logs were kept.
		case counted != nil:
			logs.record(log, Conflicting)
		default:
			logs.record(log, Canonical)
		}
	}
	return logs.changes()
}

// TakeReceipts makes the logs at one height those of its receipts. Receipts without proof are only
// a second witness: they fill gaps and break ties, and overrule nothing.
func TakeReceipts(held []*HeldLog, reading *BlockReading) []LogChange {
	logs := newLogSet(held)
	logs.orphanOffChain(map[uint64]KnownBlock{reading.Block.Number: {Hash: reading.Block.Hash}})
	proved := reading.Proof != nil

	confirmed := make(map[Position]*HeldLog, len(reading.Logs))
	for i := range reading.Logs {
		log := &reading.Logs[i]
		if !reading.TxHashesProved {
			log = logs.withSettledTxHash(log)
		}
		wouldOverrule := logs.canonicalAt(log.Position) != nil && logs.agreeingWith(log) == nil
		if proved || !wouldOverrule {
			confirmed[log.Position] = logs.record(log, Canonical)
		}
	}

	for _, change := range logs.all {
		log := change.Log
		truth, isConfirmed := confirmed[log.Position]
		switch {
		case log.Block != reading.Block || log == truth:
		case isConfirmed && log.isSupersededBy(&truth.Log):
			orphan(log)
		case proved || isConfirmed:
			log.Standing = Refuted
		}
	}
	return logs.changes()
}

// ReadAgain replaces each log on the chain that another ABI reads as another event. The new reading keeps the old one's provenance.
func ReadAgain(held []*HeldLog, read func(*Log) Log) []LogChange {
	logs := newLogSet(held)
	for _, change := range slices.Clone(logs.all) {
		old := change.Log
		if change.Was != Canonical && change.Was != Conflicting {
			continue
		}
		if log := read(&old.Log); log.Event != old.Event {
			old.Standing = Orphaned
			replacement := logs.record(&log, change.Was)
			replacement.Scan, replacement.SeenAt = old.Scan, old.SeenAt
		}
	}
	return logs.changes()
}

// Orphan takes logs off the chain. One that was refuted was never on it.
func Orphan(held []*HeldLog) []LogChange {
	logs := newLogSet(held)
	for _, change := range logs.all {
		orphan(change.Log)
	}
	return logs.changes()
}

func orphan(log *HeldLog) {
	if log.Standing != Refuted {
		log.Standing = Orphaned
	}
}

// ConflictCause is the finding for a log that was served with two contents.
func ConflictCause(log *HeldLog) Cause {
	cause := Cause{
		Kind:     FindingConflictingLog,
		Key:      fmt.Sprintf("%s %d %d", log.Block.Hash.Hex(), log.TxIndex, log.LogIndex),
		Detail:   fmt.Sprintf("log %d of block %d was served with two different contents", log.LogIndex, log.Block.Number),
		Evidence: map[string]string{"block_hash": log.Block.Hash.Hex(), "tx_hash": log.TxHash.Hex()},
	}
	if log.Kind.OfDataset() {
		cause.Dataset = &log.DatasetID
	}
	return cause
}

// Fits reports false if the ledger holds another block at the reading's height. Replacing a block
// that is held final is a violation, which only the indexer may declare.
func (r *BlockReading) Fits(known map[uint64]KnownBlock) bool {
	block, isKnown := known[r.Block.Number]
	return !isKnown || block.Hash == r.Block.Hash
}
