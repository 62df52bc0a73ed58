package proof

import (
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// Trust is what the checker knows without the file. Its zero value proves nothing.
type Trust struct {
	// PaymentBlock and SubmissionBlock hold the block's hash from each source that gave one.
	PaymentBlock, SubmissionBlock []common.Hash
	// ChainID is the chain that those blocks are on.
	ChainID  *uint64
	Registry *common.Address
	Contract *bindings.Contract
	// Token is what the registry pays in, and the zero address for the chain's own coin. MaxFee is the most that it may withhold.
	Token  *common.Address
	MaxFee *lineage.Fee
	// Validators is the set that certificates are judged by. Nil is the genesis set of the file's chain, if that is one of Arc's.
	Validators *validators.Set
	// Certified accepts no anchor in place of the certificates.
	Certified bool
	// Node is nil unless one was asked.
	Node *NodeEvidence
	// Artifact is what hashing a local file against the claimed digest found, and Fetched what the gateways served.
	Artifact, Fetched *lineage.ArtifactEvidence
}

// NodeEvidence is what the checker's nodes say of a dataset. It is read with the checker's ABI, never the file's.
type NodeEvidence struct {
	// Final reports whether the payment's height is final by Policy, which is the checker's.
	Final  bool
	Policy finality.Policy

	// Record is the dataset in the newest state. If it is nil, StateObstacle says why.
	Record        *lineage.Record
	StateObstacle string
	// ReadDifferently is set if the file's ABI or enum makes another record of the same state.
	ReadDifferently bool

	Rewards lineage.Rewards
	// RewardObstacle says why the reward at the payment's block is unknown, if it was needed.
	RewardObstacle string

	Logs LogSearch
}

// LogSearch is what a search of the registry's logs found.
type LogSearch struct {
	// Events are the dataset's own, and Duplicates other datasets' submissions with its digest or Arweave id.
	Events, Duplicates []lineage.Event
	// Searched is nil if no block was.
	Searched *BlockRange
	// Obstacle says why some blocks were not searched, or is empty.
	Obstacle string
}

// BlockRange includes both ends.
type BlockRange struct{ First, Last uint64 }

// referenceContract is the ABI by which a file is judged: the checker's own, or else the reference.
func (t *Trust) referenceContract() *bindings.Contract {
	if t.Contract != nil {
		return t.Contract
	}
	// The reference always fits.
	reference, _ := bindings.Fit(bindings.Spec{})
	return reference
}
