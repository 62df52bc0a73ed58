package lineage

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

const scanDomain = "arcv-indexer.scan.v1"

// Scan says where a reading of logs began. Reading again from the same place is the same scan.
type Scan struct {
	Scope common.Hash
	// Prior is the cursor that the scan resumed from, if any.
	Prior      *finality.BlockRef
	Overlap    uint64
	FirstBlock uint64
}

// ID names the scan in the events that it first brought.
func (s Scan) ID() common.Hash { return s.idIn(scanDomain) }

func (s Scan) idIn(domain string) common.Hash {
	b := append([]byte(domain), 0)
	b = append(b, s.Scope[:]...)
	if s.Prior == nil {
		b = append(b, 0)
	} else {
		b = append(b, 1)
		b = binary.BigEndian.AppendUint64(b, s.Prior.Number)
		b = append(b, s.Prior.Hash[:]...)
	}
	b = binary.BigEndian.AppendUint64(b, s.Overlap)
	return sha256.Sum256(binary.BigEndian.AppendUint64(b, s.FirstBlock))
}
