package api

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Bounty has the present terms: what the contract's state last gave, or else the creation. Each is null if neither tells.
type Bounty struct {
	BountyID    lineage.Uint256  `json:"bounty_id"`
	Sponsor     *common.Address  `json:"sponsor"`
	Reward      *lineage.Uint256 `json:"reward"`
	TargetCount *lineage.Uint256 `json:"target_count"`
	Escrow      *lineage.Amount  `json:"escrow" doc:"Funding less payments, fees and refunds. Null unless the books have all of its money."`
	Group
}

type bountiesRequest struct {
	BountyID string `query:"bounty_id" doc:"Only this bounty."`
	Paging
	Choice
}

func (s *server) routeBounties() {
	operation := huma.Operation{OperationID: "list-bounties", Path: "/v1/bounties", Summary: "List bounties, with terms, escrow and totals"}
	get(s, operation, func(ctx context.Context, in *bountiesRequest) (*reply[Page[Bounty]], error) {
		var bad badParameters
		only := optional(&bad, "bounty_id", in.BountyID, lineage.FindBountyID)
		after := optional(&bad, "cursor", in.Cursor, lineage.ParseUint256)
		return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[Bounty], error) {
			found, err := readBounties(snapshot, only, after, in.Limit+1)
			bounties := make([]Bounty, len(found))
			for i, b := range found {
				bounties[i] = Bounty{b.ID, b.Sponsor, b.Reward, b.TargetCount, b.Escrow, groupOf(snapshot, &b.Totals)}
			}
			return pageOf(bounties, in.Limit, func(b *Bounty) string { return b.BountyID.String() }), err
		})
	})
}

func readBounties(s *ledger.Snapshot, only, after *lineage.Uint256, limit int) ([]ledger.Bounty, error) {
	if only == nil {
		return s.BountiesAfter(after, limit)
	}
	bounty, err := s.Bounty(*only)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil, nil
	}
	return []ledger.Bounty{bounty}, err
}
