package anvil

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
)

// Registry is a deployed registry of any variant. The node's first account holds all its roles.
type Registry struct {
	Contract
	Variant Variant
	// Token is what a Paying registry pays in. Its address is zero for the chain's own coin.
	Token Contract
}

// Submission is what a bundler registers.
type Submission struct {
	BountyID    uint64
	DataSHA256  common.Hash
	ArweaveTxID string
	Contributor common.Address
}

// Deploy mines a new registry.
func (n *Node) Deploy(variant Variant) (*Registry, error) {
	contract, err := n.deploy(mustLoad(variant.Name))
	if err == nil && variant.proxied {
		contract, err = n.deployProxy(contract)
	}
	if err != nil {
		return nil, err
	}
	registry := &Registry{Contract: contract, Variant: variant}
	if variant.payout != nil {
		err = registry.setPayout(variant.payout)
	}
	return registry, err
}

// As returns the same registry, called from another of the node's accounts.
func (r *Registry) As(sender common.Address) *Registry {
	other := *r
	other.sender = sender
	return &other
}

// CreateBounty opens and fully funds a bounty, and returns its id.
func (r *Registry) CreateBounty(reward *big.Int, targetCount uint64) (uint64, error) {
	getter := "bountyCount"
	if r.Variant.foreign {
		getter = "issuedBounties"
	}
	var value *big.Int
	if r.Token.Address == (common.Address{}) {
		value = new(big.Int).Mul(reward, bigID(targetCount))
	}
	return r.issue(getter, value, "createBounty", reward, bigID(targetCount))
}

// TopUp adds to a bounty's funds and returns the transaction's hash. Each whole reward raises the
// bounty's target by one. Like Refund, it needs the reference contract or one derived from it.
func (r *Registry) TopUp(bountyID uint64, amount *big.Int) (common.Hash, error) {
	return r.Transact(amount, "topUp", bigID(bountyID))
}

// Refund closes a bounty, and returns to its sponsor, who must be the caller, what its pending
// datasets do not need. It returns the transaction's hash.
func (r *Registry) Refund(bountyID uint64) (common.Hash, error) {
	return r.Transact(nil, "refund", bigID(bountyID))
}

// Submit registers a dataset and returns its id.
func (r *Registry) Submit(s Submission) (uint64, error) { return r.submit("submitDataset", s) }

// Pay validates a dataset, which sends its reward, and returns the transaction's hash.
func (r *Registry) Pay(datasetID uint64) (common.Hash, error) {
	return r.Transact(nil, "validateAndDisburse", bigID(datasetID))
}

// Reject rejects a dataset and returns the transaction's hash.
func (r *Registry) Reject(datasetID uint64) (common.Hash, error) {
	return r.Transact(nil, "rejectDataset", bigID(datasetID))
}

func (r *Registry) submit(method string, s Submission) (uint64, error) {
	getter := "datasetCount"
	if r.Variant.foreign {
		getter = "issuedDatasets"
	}
	return r.issue(getter, nil, method, bigID(s.BountyID), s.DataSHA256, s.ArweaveTxID, s.Contributor)
}

// counter is a registry's getter for how many ids of one kind it has given out.
type counter struct {
	registry common.Address
	getter   string
}

// issue sends a transaction that takes the next id. The id comes from the contract's state, so it
// is right after a reorg, and known before the block is mined.
func (r *Registry) issue(getter string, value *big.Int, method string, args ...any) (uint64, error) {
	r.node.mu.Lock()
	defer r.node.mu.Unlock()
	count, err := r.View(getter)
	if err != nil {
		return 0, err
	}
	if _, err := r.transact(value, method, args...); err != nil {
		return 0, err
	}
	id := r.Variant.FirstID + count[0].(*big.Int).Uint64()
	if block := r.node.open; block != nil {
		key := counter{r.Address, getter}
		id += block.issued[key]
		block.issued[key]++
	}
	return id, nil
}

func bigID(id uint64) *big.Int { return new(big.Int).SetUint64(id) }
