package proof

import (
	"context"
	"fmt"
	"math"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Trust is what the checker knows without the file. Its zero value proves nothing.
type Trust struct {
	// PaymentBlock and SubmissionBlock hold the block's hash from each source that gave one.
	PaymentBlock, SubmissionBlock []common.Hash
	// ChainID is the chain that those blocks are on.
	ChainID *uint64
	// Finalized is the height up to which a node calls them final.
	Finalized *uint64
	Registry  *common.Address
	Contract  *bindings.Contract
	// Artifact is what hashing a local file against the claimed digest found.
	Artifact *lineage.ArtifactEvidence
}

// Ask takes a node's word for its chain, and for its blocks at the heights that a file names.
// If it fails, the trust is as it was.
func (t *Trust) Ask(ctx context.Context, node *chain.Client, file *File) error {
	chainID, d := node.Identity().ChainID, &file.Dataset
	if t.ChainID != nil && *t.ChainID != chainID {
		return fmt.Errorf("%s is %w: its chain ID is %d, not %d: correct --rpc, or --network and --chain-id", node.Name(), chain.ErrOtherChain, chainID, *t.ChainID)
	}
	if chainID != d.ChainID || d.Payment == nil {
		// Check fails such a file, whatever the blocks are.
		t.ChainID = &chainID
		return nil
	}
	heights := []uint64{min(d.Payment.BlockNumber, math.MaxInt64)}
	if d.Submission != nil {
		heights = append(heights, min(d.Submission.BlockNumber, heights[0]))
	}
	headers, err := node.Headers(ctx, heights)
	if err != nil {
		return fmt.Errorf("read the header of block %d: %w", heights[0], err)
	}
	t.ChainID, t.PaymentBlock = &chainID, append(t.PaymentBlock, headers[0].Hash)
	if d.Submission != nil {
		t.SubmissionBlock = append(t.SubmissionBlock, headers[1].Hash)
	}
	// Without the tag, finality stays the file's word.
	if finalized, err := node.Tagged(ctx, "finalized"); err == nil {
		t.Finalized = &finalized.Number
	}
	return nil
}
