package genchain

import (
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Status is a dataset's status in the contract.
type Status uint8

// The reference contract's enum.
const (
	StatusNone Status = iota
	StatusPending
	StatusPaid
	StatusRejected
)

// Dataset is what datasets(id) returns.
type Dataset struct {
	ID          uint64
	Bounty      uint64
	Digest      common.Hash
	ArweaveID   string
	Contributor common.Address
	Status      Status
}

// Bounty is what bounties(id) returns.
type Bounty struct {
	ID      uint64
	Sponsor common.Address
	Reward  *big.Int
	Target  uint64
	Pending uint64
	Paid    uint64

	closed    bool     // by a refund
	remainder *big.Int // what top-ups left over, too little for one more reward
}

// DatasetCount returns the number of datasets, which is also the last id, after block b.
func (b *Block) DatasetCount() uint64 { return b.totals.datasets }

// BountyCount returns the number of bounties, which is also the last id, after block b.
func (b *Block) BountyCount() uint64 { return b.totals.bounties }

// Dataset returns a dataset as it stood after block b. An unknown one is zero.
func (b *Block) Dataset(id uint64) Dataset {
	b.chain.mu.RLock()
	defer b.chain.mu.RUnlock()
	return b.chain.registry.dataset(id, b)
}

// Bounty returns a bounty as it stood after block b. An unknown one is zero.
func (b *Block) Bounty(id uint64) Bounty {
	b.chain.mu.RLock()
	defer b.chain.mu.RUnlock()
	bounty, _ := b.chain.registry.bounties.get(id, b)
	return bounty
}

// registry is the contract's storage, on every branch at once.
type registry struct {
	address    common.Address
	bounties   history[uint64, Bounty]
	datasets   history[uint64, record]
	digests    history[common.Hash, struct{}]
	arweaveIDs history[common.Hash, struct{}]
}

type record struct {
	*submission
	status Status
}

func newRegistry(address common.Address) registry {
	return registry{
		address:    address,
		bounties:   history[uint64, Bounty]{},
		datasets:   history[uint64, record]{},
		digests:    history[common.Hash, struct{}]{},
		arweaveIDs: history[common.Hash, struct{}]{},
	}
}

func (r *registry) dataset(id uint64, at *Block) Dataset {
	held, known := r.datasets.get(id, at)
	if !known {
		return Dataset{}
	}
	return Dataset{
		ID: id, Bounty: held.Bounty, Digest: held.Digest, ArweaveID: held.ArweaveID,
		Contributor: held.Contributor, Status: held.status,
	}
}

func (r *registry) settle(held record, status Status, b *Block) {
	r.datasets.set(held.id, b, record{held.submission, status})
	bounty, _ := r.bounties.get(held.Bounty, b)
	bounty.Pending--
	if status == StatusPaid {
		bounty.Paid++
	}
	r.bounties.set(bounty.ID, b, bounty)
}

// history is a map that remembers which block wrote each value. A reorg so
// undoes nothing: a reader passes over what its own ancestors did not write.
type history[K comparable, V any] map[K][]version[V]

type version[V any] struct {
	value V
	block *Block
}

func (h history[K, V]) set(key K, b *Block, value V) {
	versions := h[key]
	if n := len(versions); n > 0 && versions[n-1].block == b {
		versions[n-1].value = value
		return
	}
	h[key] = append(versions, version[V]{value, b})
}

func (h history[K, V]) get(key K, at *Block) (value V, found bool) {
	for _, v := range slices.Backward(h[key]) {
		if at.includes(v.block) {
			return v.value, true
		}
	}
	return value, false
}

func (h history[K, V]) has(key K, at *Block) bool {
	_, found := h.get(key, at)
	return found
}
