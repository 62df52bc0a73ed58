package anvil

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// These share one storage layout, so a registry that is deployed as Proxied can be upgraded to any of them but Continuing.
var (
	// Proxied has the reference's events, behind OpenZeppelin's ERC-1967 proxy.
	Proxied = Variant{Name: "ProxiedRegistry", FirstID: 1, foreign: true, proxied: true}
	// AddedField has another field in DatasetPaid.
	AddedField = Variant{Name: "AddedFieldRegistry", FirstID: 1, foreign: true}
	// IndexedAmount indexes a payment's amount, under the same topic.
	IndexedAmount = Variant{Name: "IndexedAmountRegistry", FirstID: 1, foreign: true}
	// GrownRecord has another field in a dataset's record.
	GrownRecord = Variant{Name: "GrownRecordRegistry", FirstID: 1, foreign: true}
	// Rewritten renames an event, a field and a getter, and has no datasetCount.
	Rewritten = Variant{
		Name: "RewrittenRegistry", FirstID: 1, foreign: true,
		Fields: []string{"DatasetPaid=Rewarded", "amount=net", "datasets=lookUp"},
	}
	// Swapped has fields of one type in each other's places, so its ABI needs the block of the upgrade.
	Swapped = Variant{Name: "SwappedRegistry", FirstID: 1, foreign: true}
	// Expiring has a fifth status: see Registry.Expire.
	Expiring = Variant{
		Name: "ExpiringRegistry", FirstID: 1, foreign: true,
		StatusEnum: []string{"none", "pending", "paid", "rejected", "rejected"},
	}
	// Continuing has ids from 501, and its datasetCount is the last id.
	Continuing = Variant{Name: "ContinuingRegistry", FirstID: 501, foreign: true}
)

// deployProxy returns the proxy, to be called with the implementation's ABI.
func (n *Node) deployProxy(implementation Contract) (Contract, error) {
	initialize, err := implementation.abi.Pack("initialize")
	if err != nil {
		return Contract{}, err
	}
	code := mustLoad("ERC1967Proxy")
	arguments, err := code.abi.Pack("", implementation.Address, initialize)
	if err != nil {
		return Contract{}, err
	}
	code.abi, code.bytecode = implementation.abi, slices.Concat(code.bytecode, arguments)
	return n.deploy(code)
}

// Upgrade deploys a variant and makes it the proxy's implementation, whose address it returns.
func (r *Registry) Upgrade(to Variant) (common.Address, error) {
	implementation, err := r.node.deploy(mustLoad(to.Name))
	if err != nil {
		return common.Address{}, err
	}
	if _, err := r.Transact(nil, "upgradeToAndCall", implementation.Address, []byte{}); err != nil {
		return common.Address{}, err
	}
	r.Variant, r.abi = to, implementation.abi
	return implementation.Address, nil
}

// Expire closes a dataset of the Expiring variant without DatasetRejected, and returns the transaction's hash.
func (r *Registry) Expire(datasetID uint64) (common.Hash, error) {
	return r.Transact(nil, "expire", bigID(datasetID))
}
