package lineage

import (
	"cmp"
	"maps"
	"slices"
)

// Difference is a final block for which a second endpoint gives other events than the ledger holds.
type Difference struct {
	Height   uint64 `json:"height"`
	Endpoint string `json:"endpoint"`
	// Unheld is set if the endpoint has an event that the ledger lacks, and not only the reverse.
	Unheld bool `json:"unheld,omitempty"`
	// TxHash is set if they name different transactions for one log. The receipts root does not cover those.
	TxHash bool `json:"tx_hash,omitempty"`
}

// Differences compares the ledger's canonical events in a range with a second reading of it, block by
// block. A second event with no time matches any time, since some nodes leave that out of their logs.
func Differences(held, second []Log, endpoint string) []Difference {
	unmatched := make(map[Position]Log, len(held))
	for _, event := range held {
		unmatched[event.Position] = event
	}
	byHeight := map[uint64]Difference{}
	note := func(height uint64, unheld, txHash bool) {
		before := byHeight[height]
		byHeight[height] = Difference{Height: height, Endpoint: endpoint, Unheld: before.Unheld || unheld, TxHash: before.TxHash || txHash}
	}
	for _, event := range second {
		ours, isHeld := unmatched[event.Position]
		delete(unmatched, event.Position)
		event.Timestamp = cmp.Or(event.Timestamp, ours.Timestamp)
		if !isHeld || !event.Agrees(&ours) {
			note(event.Block.Number, true, isHeld && event.TxHash != ours.TxHash)
		}
	}
	for position := range unmatched {
		note(position.Block.Number, false, false)
	}
	return slices.SortedFunc(maps.Values(byHeight), func(a, b Difference) int { return cmp.Compare(a.Height, b.Height) })
}

// DiffersOnlyInTxHash reports whether two events are one log under two transaction hashes.
func (e Event) DiffersOnlyInTxHash(other Event) bool {
	differs := e.TxHash != other.TxHash
	e.TxHash = other.TxHash
	return differs && e == other
}
