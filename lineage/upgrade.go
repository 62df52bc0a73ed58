package lineage

import (
	"fmt"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// Upgrade is a proxy's announcement that other code runs at the registry's address.
type Upgrade struct {
	Block uint64 `json:"block"`
	// Implementation is the new code's address, or that of the beacon which names it.
	Implementation common.Address `json:"implementation"`
	// Timestamp is the block's, in Unix seconds.
	Timestamp int64 `json:"-"`
}

// Upgrades are a registry's, oldest first. A proxy's first implementation is none.
type Upgrades []Upgrade

// LastBy is the newest upgrade up to a block, or nil.
func (upgrades Upgrades) LastBy(block uint64) (last *Upgrade) {
	for i := range upgrades {
		if upgrades[i].Block <= block {
			last = &upgrades[i]
		}
	}
	return last
}

// AnyAfter reports whether an upgrade lies above a block. For nil, any upgrade does.
func (upgrades Upgrades) AnyAfter(block *uint64) bool {
	return len(upgrades) > 0 && (block == nil || upgrades[len(upgrades)-1].Block > *block)
}

// Misfit is a sign that the registry's code is not the one that its ABIs describe.
type Misfit struct {
	// Block is where that shows, and Symptom says how.
	Block   uint64
	Symptom string
	// Upgrade is the one that brought the code of that block or, if there is none, the first that replaced it.
	// It is nil if the registry has announced no upgrade, as behind a beacon.
	Upgrade *Upgrade
}

// NewMisfit puts a symptom down to one of the upgrades.
func NewMisfit(block uint64, symptom string, upgrades Upgrades) *Misfit {
	m := &Misfit{Block: block, Symptom: symptom, Upgrade: upgrades.LastBy(block)}
	if m.Upgrade == nil && len(upgrades) > 0 {
		m.Upgrade = &upgrades[0]
	}
	return m
}

// FollowsUpgrade reports whether the code that does not fit came with the upgrade.
func (m *Misfit) FollowsUpgrade() bool { return m.Upgrade != nil && m.Upgrade.Block <= m.Block }

// The values of the finding's evidence "missing_abi".
const (
	abiAfterUpgrade  = "after the upgrade"
	abiBeforeUpgrade = "before the upgrade"
)

// Cause is the contract_upgraded finding.
func (m *Misfit) Cause() Cause {
	cause := Cause{Kind: FindingContractUpgraded}
	if m.Upgrade == nil {
		cause.Detail = "the registry has announced no upgrade, and yet it no longer fits its ABI. " +
			"If its code has changed, add the new ABI with another --abi. What does not fit: " + m.Symptom
		return cause
	}
	block, implementation := strconv.FormatUint(m.Upgrade.Block, 10), hexutil.Encode(m.Upgrade.Implementation[:])
	missing, remedy := abiAfterUpgrade, "which no ABI fits: add its ABI with another --abi, after the earlier ones"
	if !m.FollowsUpgrade() {
		missing, remedy = abiBeforeUpgrade, "and no ABI fits the one before: give that one's ABI as the first --abi"
	}
	cause.Key = block
	cause.Detail = fmt.Sprintf("the registry was upgraded in block %s to the implementation %s, %s. What does not fit: %s",
		block, implementation, remedy, m.Symptom)
	cause.Evidence = map[string]string{"block_number": block, "implementation": implementation, "missing_abi": missing}
	return cause
}
