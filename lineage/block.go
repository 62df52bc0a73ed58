package lineage

import "github.com/arcv-indexer/arcv-indexer/finality"

// BlockReading is the registry's events in one final, canonical block, as its receipts give them.
type BlockReading struct {
	Block  finality.BlockRef
	Events []Event
	// Proof holds the header and the trie nodes of the payments' receipts. It is nil if the receipts
	// were taken without proof, and then they do not outrank what the ledger holds.
	Proof    []byte
	Endpoint string
	// TxHashesProved is set if the events' transaction hashes are proved by the transactions root.
	TxHashesProved bool
}
