package lineage

import (
	"crypto/sha256"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// The layout and this vector are those of radroots' reconciliation replay v1.
func TestScanIDMatchesThePublishedVector(t *testing.T) {
	scan := Scan{Scope: common.HexToHash("ef58f9e8a61f7964734cf0c2aabe0bdb2cbdcec529b16f40ae18ec224d0c896d"), Overlap: 300}
	want := common.HexToHash("2490a2e9a6e85051e92f6c2fc2ff7e98a1367afd6c26f8625eb421cd2ab30c68")
	if got := scan.idIn("radroots.rhi.reconciliation_source_replay.v1"); got != want {
		t.Fatalf("got %s", got)
	}
}

func TestScanIDWithAPriorCursor(t *testing.T) {
	scope, hash := common.Hash{0xaa}, common.Hash{0xbb}
	scan := Scan{Scope: scope, Prior: &finality.BlockRef{Number: 0x0102, Hash: hash}, Overlap: 8, FirstBlock: 0xfa}
	layout := "arcv-indexer.scan.v1\x00" + string(scope[:]) + "\x01" + "\x00\x00\x00\x00\x00\x00\x01\x02" + string(hash[:]) +
		"\x00\x00\x00\x00\x00\x00\x00\x08" + "\x00\x00\x00\x00\x00\x00\x00\xfa"
	if scan.ID() != sha256.Sum256([]byte(layout)) {
		t.Fatalf("got %s", scan.ID())
	}
}
