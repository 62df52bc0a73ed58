package api

import (
	"context"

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

// Contributor is the totals of one address.
type Contributor struct {
	Contributor string `json:"contributor"`
	Group
}

type contributorsRequest struct {
	Contributor string `query:"contributor" doc:"Only this address."`
	Paging
	Choice
}

func (s *server) routeContributors() {
	get(s, huma.Operation{OperationID: "list-contributors", Path: "/v1/contributors", Summary: "List totals by contributor"},
		func(ctx context.Context, in *contributorsRequest) (*reply[Page[Contributor]], error) {
			var bad badParameters
			only := orZero(optional(&bad, "contributor", in.Contributor, contributorKey))
			after := orZero(optional(&bad, "cursor", in.Cursor, contributorKey))
			return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[Contributor], error) {
				totals, err := readContributors(snapshot, only, after, in.Limit+1)
				contributors := make([]Contributor, len(totals))
				for i := range totals {
					contributors[i] = Contributor{totals[i].Key, groupOf(snapshot, &totals[i])}
				}
				return pageOf(contributors, in.Limit, func(c *Contributor) string { return c.Contributor }), err
			})
		})
}

func contributorKey(text string) (string, error) {
	address, err := lineage.FindAddress(text)
	return hexutil.Encode(address[:]), err
}

func readContributors(s *ledger.Snapshot, only, after string, limit int) ([]lineage.Totals, error) {
	if only == "" {
		return s.Totals(lineage.ByContributor, after, limit)
	}
	totals, err := s.TotalsOf(lineage.ByContributor, only)
	if totals == nil {
		return nil, err
	}
	return []lineage.Totals{*totals}, err
}
