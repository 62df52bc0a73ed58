package tables

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const accountColumns = `bounty_id, created_block, created_sponsor, escrow IS NOT NULL, first_sponsor, funding, payments, fees, refunds`

var selectAccounts = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + accountColumns + ` FROM ledger_bounties WHERE deployment_id = $1 AND bounty_id = wanted.id OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + accountColumns + ` FROM ledger_bounties
		WHERE deployment_id = $1 AND bounty_id IN (SELECT value FROM json_each($2))`,
}

// Accounts reads those of some bounties that have one.
func (t Tables) Accounts(ids []lineage.Uint256) (map[lineage.Uint256]*escrow.Bounty, error) {
	return t.accounts(t.SQL(selectAccounts), t.ID, t.Keys(ids))
}

// AllAccounts reads every bounty's.
func (t Tables) AllAccounts() (map[lineage.Uint256]*escrow.Bounty, error) {
	return t.accounts(`SELECT `+accountColumns+` FROM ledger_bounties WHERE deployment_id = $1`, t.ID)
}

// BountiesCreatedFrom lists those whose accounts were opened by a creation from a height on.
func (t Tables) BountiesCreatedFrom(first uint64) ([]lineage.Uint256, error) {
	return t.IDs(`SELECT bounty_id FROM ledger_bounties WHERE deployment_id = $1 AND created_block >= $2`, t.ID, first)
}

func (t Tables) accounts(query string, args ...any) (map[lineage.Uint256]*escrow.Bounty, error) {
	accounts := map[lineage.Uint256]*escrow.Bounty{}
	err := t.Each(func(rows *sql.Rows) error {
		var (
			id       Number
			bounty   escrow.Bounty
			created  *uint64
			creation escrow.Creation
		)
		err := rows.Scan(&id, &created, Fixed(creation.Sponsor[:]), &creation.WithFunding, &bounty.StateSponsor,
			(*Amount)(&bounty.Funding), (*Amount)(&bounty.Payments), (*Amount)(&bounty.Fees), (*Amount)(&bounty.Refunds))
		if created != nil {
			creation.Block, bounty.Creation = *created, &creation
		}
		accounts[id.Uint256] = &bounty
		return err
	}, query, args...)
	if err != nil || len(accounts) == 0 {
		return accounts, err
	}
	return accounts, t.addShares(accounts)
}

var upsertAccounts = database.Statement{
	Postgres: `
		INSERT INTO ledger_bounties (deployment_id, bounty_id, created_block, created_sponsor, escrow, funding, payments, fees, refunds)
		SELECT * FROM unnest(
			$1::integer[], $2::numeric[], $3::bigint[], $4::bytea[], $5::numeric[], $6::numeric[], $7::numeric[], $8::numeric[],
			$9::numeric[])
		ON CONFLICT (deployment_id, bounty_id) DO UPDATE SET
			created_block = excluded.created_block, created_sponsor = excluded.created_sponsor, escrow = excluded.escrow,
			funding = excluded.funding, payments = excluded.payments, fees = excluded.fees, refunds = excluded.refunds`,
	SQLite: `
		INSERT INTO ledger_bounties (deployment_id, bounty_id, created_block, created_sponsor, escrow, funding, payments, fees, refunds)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
		ON CONFLICT (deployment_id, bounty_id) DO UPDATE SET
			created_block = excluded.created_block, created_sponsor = excluded.created_sponsor, escrow = excluded.escrow,
			funding = excluded.funding, payments = excluded.payments, fees = excluded.fees, refunds = excluded.refunds`,
}

// SaveAccounts stores bounties' accounts, and leaves their terms alone.
func (t Tables) SaveAccounts(accounts map[lineage.Uint256]*escrow.Bounty) error {
	ids := slices.Collect(maps.Keys(accounts))
	return t.Update(upsertAccounts, database.RowsOf(ids, func(row []any, id lineage.Uint256) []any {
		bounty := accounts[id]
		var created, sponsor, held any
		if creation := bounty.Creation; creation != nil {
			created, sponsor = int64(creation.Block), creation.Sponsor[:]
		}
		if amount := bounty.Escrow(); amount != nil {
			held = amount.String()
		}
		return appendFlows(append(row, t.ID, t.Key(id), created, sponsor, held), bounty.Flows)
	}))
}

var upsertTerms = database.Statement{
	Postgres: `
		INSERT INTO ledger_bounties (deployment_id, bounty_id, terms_block, sponsor, reward, target_count, first_sponsor)
		SELECT * FROM unnest($1::integer[], $2::numeric[], $3::bigint[], $4::bytea[], $5::numeric[], $6::numeric[], $7::bytea[])
		ON CONFLICT (deployment_id, bounty_id) DO UPDATE SET
			terms_block = excluded.terms_block, sponsor = excluded.sponsor, reward = excluded.reward,
			target_count = excluded.target_count, first_sponsor = coalesce(ledger_bounties.first_sponsor, excluded.first_sponsor)`,
	SQLite: `
		INSERT INTO ledger_bounties (deployment_id, bounty_id, terms_block, sponsor, reward, target_count, first_sponsor)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (deployment_id, bounty_id) DO UPDATE SET
			terms_block = excluded.terms_block, sponsor = excluded.sponsor, reward = excluded.reward,
			target_count = excluded.target_count, first_sponsor = coalesce(ledger_bounties.first_sponsor, excluded.first_sponsor)`,
}

// SaveTerms stores what state said of some bounties at a block. One that it does not have has the zero record.
func (t Tables) SaveTerms(block uint64, records map[lineage.Uint256]lineage.BountyRecord) error {
	ids := slices.Collect(maps.Keys(records))
	return t.Update(upsertTerms, database.RowsOf(ids, func(row []any, id lineage.Uint256) []any {
		record := records[id]
		var sponsor any
		if record.Sponsor != nil {
			sponsor = record.Sponsor[:]
		}
		reward, targetCount := optionalAmount(plan.NumberOf(record.Reward)), optionalAmount(plan.NumberOf(record.TargetCount))
		return append(row, t.ID, t.Key(id), int64(block), sponsor, reward, targetCount, sponsor)
	}))
}
