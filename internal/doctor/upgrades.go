package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// examineUpgrades reports whether each log and record has one reading. If not, it suggests the blocks that would settle that.
// stateErr is what reading the records gave.
func (d *doctor) examineUpgrades(s *sample, stateErr error) bool {
	d.Upgrades = append(d.Upgrades, s.upgrades...)
	ambiguity, isAmbiguous := errors.AsType[*bindings.AmbiguityError](errors.Join(d.contract.CheckVersions(), s.undecoded, stateErr))
	values := s.abisByBlock(d.config.ABIFiles)
	switch {
	case isAmbiguous && len(values) > 1:
		d.suggest("abi", "the proxy announced its upgrades in these blocks", values...)
		d.abi.fail("upgrades", "%s: use --abi %s", ambiguity.Error(), strings.Join(values, " --abi "))
	case isAmbiguous:
		d.abi.fail("upgrades", "%s: give ABI %d as --abi FILE@BLOCK, with the block of the upgrade to it; %s",
			ambiguity.Error(), ambiguity.Newer, s.listUpgrades())
	case len(s.upgrades) > 0:
		d.abi.ok("upgrades", "%s", s.listUpgrades())
	}
	return !isAmbiguous
}

// abisByBlock pairs ABI files with the upgrades, as values of --abi. It is empty unless there is a file for each upgrade,
// or else for each implementation: a proxy may go back to an earlier one.
func (s *sample) abisByBlock(paths []string) []string {
	hasFileForEach := len(paths) == len(s.upgrades)+1
	implementations := []common.Address{s.firstImplementation}
	for _, upgrade := range s.upgrades {
		if hasFileForEach || !slices.Contains(implementations, upgrade.Implementation) {
			implementations = append(implementations, upgrade.Implementation)
		}
	}
	if len(paths) != len(implementations) {
		return nil
	}
	values := []string{paths[0]}
	for i, upgrade := range s.upgrades {
		version := i + 1
		if !hasFileForEach {
			version = slices.Index(implementations, upgrade.Implementation)
		}
		values = append(values, fmt.Sprintf("%s@%d", paths[version], upgrade.Block))
	}
	return values
}

func (s *sample) listUpgrades() string {
	if len(s.upgrades) == 0 {
		return "the blocks that were sampled show no upgrade"
	}
	var list []string
	for _, upgrade := range s.upgrades {
		list = append(list, fmt.Sprintf("in block %d to %s", upgrade.Block, hexutil.Encode(upgrade.Implementation[:])))
	}
	return "the registry was upgraded " + strings.Join(list, ", and ")
}

// upgradeAdvice ends the text of a failure that an upgrade may explain. It is empty if the sample has none.
func (s *sample) upgradeAdvice() string {
	if len(s.upgrades) == 0 {
		return ""
	}
	return "; " + s.listUpgrades() + ", so each version may need its own --abi, oldest first"
}

// isOfNewestVersion reports whether the sample has no upgrade after a block.
func (s *sample) isOfNewestVersion(block uint64) bool { return !s.upgrades.AnyAfter(&block) }

func (s *sample) newestVersionEmits(kind lineage.EventKind) bool {
	return slices.ContainsFunc(s.events, func(e lineage.Event) bool { return e.Kind == kind && s.isOfNewestVersion(e.Block.Number) })
}

// onlyLaterVersionsPay reports whether an upgrade lies between a block and the first payment that decodes.
func (s *sample) onlyLaterVersionsPay(block uint64) bool {
	first := s.first(lineage.DatasetPaid)
	return first != nil && slices.ContainsFunc(s.upgrades, func(u lineage.Upgrade) bool {
		return block < u.Block && u.Block <= first.Block.Number
	})
}
