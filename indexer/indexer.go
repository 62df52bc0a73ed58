// Package indexer follows a registry's logs into the ledger, through reorgs, and audits the ledger
// against the contract's state.
//
// It guarantees that a range's events commit with their cursor, that only a different hash at a
// known height is taken for a fork, that the final block moves only by the endpoints' vote, and
// that a replaced final block halts indexing.
//
// It asks the nodes and writes the ledger. The rules that it applies are in packages finality and lineage.
// To read it, start with step.go and pass.go, and for the audit with audit.go, and for the money with books.go.
package indexer

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// BlockReader gives a block's events from its receipts, which is slow and leaves nothing out.
type BlockReader interface {
	// ReadBlocks returns the readings that it could make, and why it could not make the others.
	// It looks for a second witness of any block that is not among those that logs have named.
	ReadBlocks(ctx context.Context, anchor *finality.BlockRef, heights []uint64, logged finality.Hashes) ([]lineage.BlockReading, error)
	// ReadTransfers is ReadBlocks for the blocks whose transfers can all be told: by their system logs, or else by a trace.
	ReadTransfers(ctx context.Context, anchor *finality.BlockRef, heights []uint64, compareAll bool) ([]lineage.BlockReading, error)
	// ProveTxHashes gives a reading's events the transaction hashes that the block's hash commits to.
	ProveTxHashes(ctx context.Context, reading *lineage.BlockReading) error
}

// Config is what an Indexer works with.
type Config struct {
	Registry chain.Registry
	Ledger   *ledger.Ledger
	Poller   *Poller
	Blocks   BlockReader
	Logger   *slog.Logger
	// OnProgress is told of each range that commits, and of each step's end. It may be nil.
	OnProgress func(Progress)
}

// Indexer follows one deployment. One goroutine may step it, while a second audits and a third reads again.
type Indexer struct {
	Config
	Certifier *Certifier
	// Obstacles are what its tasks, and those beside it, cannot get past for now.
	Obstacles Obstacles
	// span is how many blocks to ask for next, so that a reply holds about rangeLogs logs.
	span atomic.Uint64
	// triedBacklog is set once this process has filled in what it could of a format 1 ledger's logs.
	triedBacklog atomic.Bool
	speed        speed
	// servedLogs names the endpoints whose last second reading succeeded.
	servedLogs map[string]bool
	// refusedSince is when the second reading began to wait for an endpoint that is up, or zero.
	refusedSince time.Time
	// rescanEnded wakes the filling in of logs, since an operator asks for a rescan once the history is served.
	rescanEnded chan struct{}
	stepper
	auditor
}

// New returns an indexer that resumes from the ledger's cursor.
func New(config Config) *Indexer {
	ix := &Indexer{Config: config, servedLogs: map[string]bool{}, rescanEnded: make(chan struct{}, 1)}
	ix.soughtBounties = map[lineage.Uint256]bountySearch{}
	ix.Certifier = newCertifier(&config)
	ix.span.Store(firstSpan)
	return ix
}

// Progress is where a step left the ledger.
type Progress struct {
	Indexed, Head uint64
	// Left estimates the time to the head.
	Left time.Duration
	// CaughtUp is true when the node has nothing more to index, and no rescan is waiting.
	CaughtUp   bool
	Rescanning bool
	// AwaitingVotes is true when an endpoint has finalized a block that too few others have.
	AwaitingVotes bool
	Halted        bool
}

func (ix *Indexer) notify(progress Progress) {
	if ix.OnProgress != nil {
		ix.OnProgress(progress)
	}
}

// speed measures how fast final blocks are indexed.
type speed struct{ perBlock time.Duration }

// note keeps a moving average, in which the newest sample counts for a quarter.
func (s *speed) note(blocks uint64, took time.Duration) {
	sample := took / time.Duration(max(blocks, 1))
	if s.perBlock == 0 {
		s.perBlock = sample
		return
	}
	s.perBlock = (3*s.perBlock + sample) / 4
}

func (s *speed) timeLeft(cursor *finality.BlockRef, head uint64) time.Duration {
	if cursor == nil || cursor.Number >= head {
		return 0
	}
	return s.perBlock * time.Duration(head-cursor.Number)
}
