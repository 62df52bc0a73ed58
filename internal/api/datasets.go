package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// Filter is the parameters that choose datasets.
type Filter struct {
	Statuses       []string `query:"status,explode" doc:"Repeat it for the datasets that have any of several."`
	PaidRejections bool     `query:"paid_rejections" doc:"With status, adds the datasets that were rejected and paid all the same."`
	Payable        string   `query:"payable" doc:"Only the pending datasets for which the ledger has this answer. yes is ready to pay."`
	BountyID       string   `query:"bounty_id"`
	Contributor    string   `query:"contributor" doc:"An address, in any letter case."`
	Search         string   `query:"q" doc:"A dataset id, digest, Arweave id, transaction hash or contributor, or text with one."`
	Period
}

func (f *Filter) query(bad *badParameters) ledger.DatasetQuery {
	statuses, err := lineage.ParseStatuses(f.Statuses)
	if err != nil {
		bad.add("status", err.Error())
	}
	if err := lineage.CheckSearch(f.Search); err != nil {
		bad.add("q", err.Error())
	}
	query := ledger.DatasetQuery{
		Statuses:       statuses,
		PaidRejections: f.PaidRejections,
		Payable:        orZero(optional(bad, "payable", f.Payable, lineage.ParseAnswer)),
		BountyID:       optional(bad, "bounty_id", f.BountyID, lineage.FindBountyID),
		Contributor:    optional(bad, "contributor", f.Contributor, lineage.FindAddress),
		Search:         f.Search,
	}
	query.PaidFrom, query.PaidBefore = f.read(bad, ledger.Period.Bounds)
	return query
}

// OneDataset is the parameters of a route under /v1/datasets/{id}.
type OneDataset struct {
	ID string `path:"id" doc:"The dataset's id."`
	Choice
}

func (in *OneDataset) id(bad *badParameters) lineage.Uint256 {
	id, err := lineage.FindDatasetID(in.ID)
	if err != nil {
		*bad = append(*bad, &huma.ErrorDetail{Location: "path.id", Message: err.Error()})
	}
	return id
}

type datasetsRequest struct {
	Filter
	Ordering
	Paging
	Choice
}

// PageDataset is a page of datasets, with the events that a search names and the datasets do not show.
type PageDataset struct {
	Page[lineage.Dataset]
	Events []lineage.FoundEvent `json:"events,omitempty" nullable:"false" doc:"Orphaned and other events that q names. First page only."`
}

func (s *server) routeDatasets() {
	get(s, huma.Operation{
		OperationID: "list-datasets", Path: "/v1/datasets", Summary: "List and search datasets",
		Description: "With q, every deployment that chain_id and registry fit is searched, one after another.",
	}, s.listDatasets)
	get(s, huma.Operation{OperationID: "get-dataset", Path: "/v1/datasets/{id}", Summary: "Show a dataset, with its history"},
		func(ctx context.Context, in *OneDataset) (*reply[lineage.Dataset], error) {
			var bad badParameters
			id := in.id(&bad)
			return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (lineage.Dataset, error) { return snapshot.Dataset(id) })
		})
}

func (s *server) listDatasets(ctx context.Context, in *datasetsRequest) (*reply[PageDataset], error) {
	var bad badParameters
	query := in.query(&bad)
	query.Descending, query.Limit = in.descending(), in.Limit+1
	after := optional(&bad, "cursor", in.Cursor, parseDatasetCursor)
	selector := in.selector(&bad)
	if err := bad.err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	fitting, err := s.Store.FindAll(ctx, selector)
	if err != nil {
		return nil, err
	}
	several := len(fitting) > 1
	if several && query.Search == "" {
		return nil, &ledger.ChoiceError{Ambiguous: true, Deployments: fitting}
	}
	if query.Descending {
		slices.Reverse(fitting)
	}
	if after != nil {
		if fitting = after.deploymentsFrom(fitting); fitting == nil {
			bad.add("cursor", "it is not from this search: start again without it")
			return nil, bad.err()
		}
		query.After = &after.id
	}
	datasets, err := s.datasetsOf(ctx, fitting, query)
	if err != nil {
		return nil, err
	}
	page := PageDataset{Page: pageOf(datasets, in.Limit, func(d *lineage.Dataset) string {
		if several {
			return fmt.Sprintf("%d-%s-%s", d.ChainID, hexutil.Encode(d.Registry[:]), d.DatasetID)
		}
		return d.DatasetID.String()
	})}
	if after == nil && query.Search != "" {
		page.Events, err = s.Store.FindEvents(ctx, fitting, query.Search)
	}
	return &reply[PageDataset]{page}, err
}

// datasetsOf fills one page from each deployment in turn. The query's After is an id of the first.
func (s *server) datasetsOf(ctx context.Context, deployments []ledger.Deployment, query ledger.DatasetQuery) ([]lineage.Dataset, error) {
	var datasets []lineage.Dataset
	for i := 0; i < len(deployments) && query.Limit > 0; i++ {
		more, err := s.Store.Search(ctx, deployments[i:i+1], query)
		if err != nil {
			return nil, err
		}
		datasets = append(datasets, more...)
		query.After, query.Limit = nil, query.Limit-len(more)
	}
	return datasets, nil
}

// datasetCursor is a dataset's id. In a search of several deployments it is CHAIN-REGISTRY-ID.
type datasetCursor struct {
	deployment ledger.Selector
	id         lineage.Uint256
}

func parseDatasetCursor(cursor string) (parsed datasetCursor, err error) {
	parts := strings.Split(cursor, "-")
	if len(parts) != 3 {
		parsed.id, err = lineage.ParseUint256(cursor)
		return parsed, err
	}
	chainID, badChain := text.ParseNumber(parts[0])
	registry, badRegistry := lineage.ParseAddress(parts[1])
	id, badID := lineage.ParseUint256(parts[2])
	return datasetCursor{ledger.Selector{ChainID: &chainID, Registry: &registry}, id}, cmp.Or(badChain, badRegistry, badID)
}

// deploymentsFrom drops the deployments before the cursor's. It is nil unless the cursor names exactly one of them.
func (c *datasetCursor) deploymentsFrom(deployments []ledger.Deployment) []ledger.Deployment {
	first := slices.IndexFunc(deployments, func(d ledger.Deployment) bool { return c.deployment.Matches(&d) })
	ambiguous := c.deployment.Registry == nil && len(deployments) > 1
	if first < 0 || ambiguous {
		return nil
	}
	return deployments[first:]
}
