package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Filter is the parameters that choose datasets.
type Filter struct {
	Status      string `query:"status" doc:"pending, confirming, verifying, final, disputed or rejected."`
	BountyID    string `query:"bounty_id"`
	Contributor string `query:"contributor" doc:"An address, in any letter case."`
	Search      string `query:"q" doc:"A whole dataset id, digest, Arweave id, transaction hash or contributor."`
	Period
}

func (f *Filter) query(bad *badParameters) ledger.DatasetQuery {
	query := ledger.DatasetQuery{
		Status:      orZero(optional(bad, "status", f.Status, lineage.ParseStatus)),
		BountyID:    optional(bad, "bounty_id", f.BountyID, lineage.ParseUint256),
		Contributor: optional(bad, "contributor", f.Contributor, lineage.ParseAddress),
		Search:      f.Search,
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
	id, err := lineage.ParseUint256(in.ID)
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

func (s *server) routeDatasets() {
	get(s, huma.Operation{OperationID: "list-datasets", Path: "/v1/datasets", Summary: "List and search datasets"},
		func(ctx context.Context, in *datasetsRequest) (*reply[Page[lineage.Dataset]], error) {
			var bad badParameters
			query := in.query(&bad)
			query.After = optional(&bad, "cursor", in.Cursor, lineage.ParseUint256)
			query.Descending, query.Limit = in.descending(), in.Limit+1
			return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[lineage.Dataset], error) {
				datasets, err := snapshot.Datasets(query)
				return pageOf(datasets, in.Limit, func(d *lineage.Dataset) string { return d.DatasetID.String() }), err
			})
		})
	get(s, huma.Operation{OperationID: "get-dataset", Path: "/v1/datasets/{id}", Summary: "Show a dataset, with its history"},
		func(ctx context.Context, in *OneDataset) (*reply[lineage.Dataset], error) {
			var bad badParameters
			id := in.id(&bad)
			return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (lineage.Dataset, error) { return snapshot.Dataset(id) })
		})
}
