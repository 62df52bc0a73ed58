package api

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Group is the totals of some datasets, under the names that the SQL views use.
type Group struct {
	ChainID  uint64         `json:"chain_id"`
	Registry common.Address `json:"registry"`
	Datasets int64          `json:"datasets"`
	lineage.Counts
	ledger.Sum
}

func groupOf(s *ledger.Snapshot, t *lineage.Totals) Group {
	return Group{s.ChainID, s.Registry, t.Datasets(), t.Counts, ledger.Sum{Payments: t.Payments, PaidAmount: t.Paid(), Money: t.Money}}
}

// Bounty is a bounty that has datasets. Its terms are null if its creation was not seen.
type Bounty struct {
	BountyID    lineage.Uint256  `json:"bounty_id"`
	Sponsor     *common.Address  `json:"sponsor"`
	Reward      *lineage.Uint256 `json:"reward"`
	TargetCount *lineage.Uint256 `json:"target_count"`
	Group
}

// Contributor is the totals of one address.
type Contributor struct {
	Contributor string `json:"contributor"`
	Group
}

type bountiesRequest struct {
	BountyID string `query:"bounty_id" doc:"Only this bounty."`
	Paging
	Choice
}

type contributorsRequest struct {
	Contributor string `query:"contributor" doc:"Only this address."`
	Paging
	Choice
}

// totalsQuery asks for the one group with a key, or else for a page.
type totalsQuery struct {
	dimension  lineage.Dimension
	key, after string
	limit      int
}

func (q totalsQuery) read(s *ledger.Snapshot) ([]lineage.Totals, error) {
	if q.key == "" {
		return s.Totals(q.dimension, q.after, q.limit+1)
	}
	totals, err := s.TotalsOf(q.dimension, q.key)
	if totals == nil {
		return nil, err
	}
	return []lineage.Totals{*totals}, err
}

func (s *server) routeTotals() {
	get(s, huma.Operation{OperationID: "list-bounties", Path: "/v1/bounties", Summary: "List totals by bounty"},
		func(ctx context.Context, in *bountiesRequest) (*reply[Page[Bounty]], error) {
			var bad badParameters
			key, after := optional(&bad, "bounty_id", in.BountyID, bountyKey), optional(&bad, "cursor", in.Cursor, bountyKey)
			return view(ctx, s, in.Choice, bad, totalsQuery{lineage.ByBounty, orZero(key), orZero(after), in.Limit}.bounties)
		})
	get(s, huma.Operation{OperationID: "list-contributors", Path: "/v1/contributors", Summary: "List totals by contributor"},
		func(ctx context.Context, in *contributorsRequest) (*reply[Page[Contributor]], error) {
			var bad badParameters
			key, after := optional(&bad, "contributor", in.Contributor, contributorKey), optional(&bad, "cursor", in.Cursor, contributorKey)
			return view(ctx, s, in.Choice, bad, totalsQuery{lineage.ByContributor, orZero(key), orZero(after), in.Limit}.contributors)
		})
}

func bountyKey(text string) (string, error) {
	id, err := lineage.ParseUint256(text)
	return id.String(), err
}

func contributorKey(text string) (string, error) {
	address, err := lineage.ParseAddress(text)
	return hexutil.Encode(address[:]), err
}

func (q totalsQuery) bounties(s *ledger.Snapshot) (Page[Bounty], error) {
	totals, err := q.read(s)
	ids := make([]lineage.Uint256, len(totals))
	for i := range totals {
		err = errors.Join(err, ids[i].UnmarshalText([]byte(totals[i].Key)))
	}
	if err != nil {
		return Page[Bounty]{}, err
	}
	created, err := s.Bounties(ids)
	bounties := make([]Bounty, len(ids))
	for i, id := range ids {
		b := &bounties[i]
		b.BountyID, b.Group = id, groupOf(s, &totals[i])
		if event := created[id]; event != nil {
			b.Sponsor, b.Reward, b.TargetCount = &event.Account, &event.Amount, &event.TargetCount
		}
	}
	return pageOf(bounties, q.limit, func(b *Bounty) string { return b.BountyID.String() }), err
}

func (q totalsQuery) contributors(s *ledger.Snapshot) (Page[Contributor], error) {
	totals, err := q.read(s)
	contributors := make([]Contributor, len(totals))
	for i := range totals {
		contributors[i] = Contributor{totals[i].Key, groupOf(s, &totals[i])}
	}
	return pageOf(contributors, q.limit, func(c *Contributor) string { return c.Contributor }), err
}
