package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var selectTerms = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT bounty_id, sponsor, reward, target_count FROM ledger_bounties
			WHERE deployment_id = $1 AND bounty_id = wanted.id OFFSET 0
		) AS found`,
	SQLite: `
		SELECT bounty_id, sponsor, reward, target_count FROM ledger_bounties
		WHERE deployment_id = $1 AND bounty_id IN (SELECT value FROM json_each($2))`,
}

// Terms reads what state last said of some bounties. Their counts of datasets are not kept.
func (t Tables) Terms(ids []lineage.Uint256) (map[lineage.Uint256]lineage.BountyRecord, error) {
	terms := map[lineage.Uint256]lineage.BountyRecord{}
	return terms, t.Each(func(rows *sql.Rows) error {
		var id, reward, targetCount Number
		var record lineage.BountyRecord
		err := rows.Scan(&id, &record.Sponsor, &reward, &targetCount)
		record.Reward, record.TargetCount = reward.Pointer(), targetCount.Pointer()
		terms[id.Uint256] = record
		return err
	}, t.SQL(selectTerms), t.ID, t.Keys(ids))
}
