package bindings

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// These are the events by which an ERC-1967 proxy announces a new implementation, or a new beacon.
var (
	upgradedTopic       = crypto.Keccak256Hash([]byte("Upgraded(address)"))
	beaconUpgradedTopic = crypto.Keccak256Hash([]byte("BeaconUpgraded(address)"))
)

// UpgradeEvents are their names, as Describe gives them.
var UpgradeEvents = [2]string{"Upgraded", "BeaconUpgraded"}

// UpgradeIn reads a log in which a proxy announces its implementation. It reports false for any other.
func UpgradeIn(log *lineage.Log) (lineage.Upgrade, bool) {
	if log.Content == nil || len(log.Content.Topics) == 0 {
		return lineage.Upgrade{}, false
	}
	topics := log.Content.Topics
	if topics[0] != upgradedTopic && topics[0] != beaconUpgradedTopic {
		return lineage.Upgrade{}, false
	}
	// Proxies from before the standard do not index the address.
	address := log.Content.Data
	if len(topics) > 1 {
		address = topics[1][:]
	}
	return lineage.Upgrade{Block: log.Block.Number, Implementation: common.BytesToAddress(address), Timestamp: log.Timestamp}, true
}
