package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Bounty is all that the ledger knows of one bounty.
type Bounty struct {
	ID lineage.Uint256
	// These are its present terms: what state last gave, or else its creation. Each is nil if neither tells.
	Sponsor             *common.Address
	Reward, TargetCount *lineage.Uint256
	// Creation is nil if it was not seen.
	Creation *lineage.Event
	// Escrow is nil unless the books have seen all of its money. Flows is what they have seen.
	Escrow *lineage.Amount
	Flows  escrow.Flows
	// Totals is zero if it has no dataset.
	Totals lineage.Totals
}

// Bounty reads one bounty, or returns ErrNotFound.
func (s *Snapshot) Bounty(id lineage.Uint256) (Bounty, error) {
	found, err := s.readBounties([]lineage.Uint256{id})
	if err != nil {
		return Bounty{}, err
	}
	if len(found) == 0 {
		return Bounty{}, fmt.Errorf("bounty %s %w", id, ErrNotFound)
	}
	return found[0], nil
}

// BountiesAfter pages through the bounties in order of id, from the first if after is nil. As in the view bounty_totals,
// a bounty is there if it has a creation, a dataset, money or terms in state.
func (s *Snapshot) BountiesAfter(after *lineage.Uint256, limit int) ([]Bounty, error) {
	var afterID any
	afterKey := ""
	if after != nil {
		afterID, afterKey = s.db.Key(*after), after.String()
	}
	created := s.selectFrom(`SELECT DISTINCT bounty_id FROM ledger_events`)
	created.where("kind = 'bounty_created' AND standing = 'canonical'")
	inBooks := s.selectFrom(`SELECT bounty_id FROM ledger_bounties`)
	inBooks.where("(funding <> '0' OR payments <> '0' OR refunds <> '0' OR sponsor IS NOT NULL OR reward IS NOT NULL)")

	var ids []lineage.Uint256
	for _, query := range [...]*query{created, inBooks} {
		query.page("bounty_id", afterID, false, limit)
		page, err := s.db.IDs(query.sql, query.args...)
		if err != nil {
			return nil, err
		}
		ids = append(ids, page...)
	}
	withDatasets, err := s.Totals(lineage.ByBounty, afterKey, limit)
	if err != nil {
		return nil, err
	}
	for _, totals := range withDatasets {
		id, err := lineage.ParseUint256(totals.Key)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	slices.SortFunc(ids, lineage.Uint256.Compare)
	ids = slices.Compact(ids)
	return s.readBounties(ids[:min(len(ids), limit)])
}

// readBounties keeps the order of the ids, and leaves out those of which nothing is known.
func (s *Snapshot) readBounties(ids []lineage.Uint256) ([]Bounty, error) {
	creations, err := s.db.Bounties(ids)
	if err != nil {
		return nil, err
	}
	accounts, err := s.db.Accounts(ids)
	if err != nil {
		return nil, err
	}
	terms, err := s.db.Terms(ids)
	if err != nil {
		return nil, err
	}
	totals, err := s.bountyTotals(ids)
	if err != nil {
		return nil, err
	}

	var bounties []Bounty
	for _, id := range ids {
		state := terms[id]
		b := Bounty{ID: id, Sponsor: state.Sponsor, Reward: state.Reward, TargetCount: state.TargetCount}
		b.Creation, b.Totals = creations[id], totals[id.String()]
		if b.Creation != nil {
			b.Sponsor = cmp.Or(b.Sponsor, &b.Creation.Account)
			b.Reward = cmp.Or(b.Reward, &b.Creation.Amount)
			b.TargetCount = cmp.Or(b.TargetCount, &b.Creation.TargetCount)
		}
		if account := accounts[id]; account != nil {
			b.Escrow, b.Flows = account.Escrow(), account.Flows
		}
		hasTerms := b.Sponsor != nil || b.Reward != nil
		if hasTerms || b.Totals.Key != "" || !b.Flows.IsZero() {
			bounties = append(bounties, b)
		}
	}
	return bounties, nil
}

func (s *Snapshot) bountyTotals(ids []lineage.Uint256) (map[string]lineage.Totals, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = id.String()
	}
	found, err := s.db.TotalsOf(lineage.ByBounty, keys)
	byKey := make(map[string]lineage.Totals, len(found))
	for _, totals := range found {
		byKey[totals.Key] = totals
	}
	return byKey, err
}

// EscrowBefore is a bounty's funding less its payments, fees and refunds just before a time.
// That is its escrow only if Bounty gives it one.
func (s *Snapshot) EscrowBefore(id lineage.Uint256, t time.Time) (lineage.Amount, error) {
	before, _, err := s.periodOfEntries(t, time.Time{})
	if err != nil {
		return lineage.Amount{}, err
	}
	flows, err := s.db.BountyFlows([]lineage.Uint256{id}, before.Number)
	return flows[id].Net(), err
}
