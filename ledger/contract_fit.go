package ledger

import (
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Upgrades lists those that the registry has announced. What a proxy says in the ledger's first block with logs is
// where the ledger starts from, and no upgrade.
func (s *Snapshot) Upgrades() (upgrades lineage.Upgrades, err error) {
	logs, err := s.db.LogsNamed(bindings.UpgradeEvents)
	if err != nil || len(logs) == 0 {
		return nil, err
	}
	firstBlock := logs[0].Block.Number
	hasEarlier, err := s.db.HasCanonicalLog(0, firstBlock)
	for _, log := range logs {
		upgrade, announced := bindings.UpgradeIn(&log.Log)
		if announced && (hasEarlier || upgrade.Block > firstBlock) {
			upgrades = append(upgrades, upgrade)
		}
	}
	return upgrades, err
}

// HasEventWithTopicOf reports whether the ledger counts an event that has decoded, and that has a log's topic0.
// It may read the whole ledger, and is for a log that has not decoded.
func (s *Snapshot) HasEventWithTopicOf(log *lineage.Log) (found bool, err error) {
	err = s.db.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_events
		               WHERE deployment_id = $1 AND standing = 'canonical' AND kind <> 'other' AND substr(topics, 1, 32) = $2)`,
		s.id, log.Content.Topics[0].Bytes())
	return found, err
}
