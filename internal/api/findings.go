package api

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

type findingsRequest struct {
	State string `query:"state" enum:"open,unacknowledged,all" default:"open" doc:"open includes acknowledged ones; all adds resolved."`

	Kind      string `query:"kind" example:"artifact_mismatch"`
	DatasetID string `query:"dataset_id"`
	Ordering
	Paging
	Choice
}

func (s *server) routeFindings() {
	get(s, huma.Operation{OperationID: "list-findings", Path: "/v1/findings", Summary: "List what needs a person"},
		func(ctx context.Context, in *findingsRequest) (*reply[Page[lineage.Finding]], error) {
			var bad badParameters
			query := ledger.FindingQuery{
				Resolved: in.State == "all", Unacknowledged: in.State == "unacknowledged",
				Kind:    orZero(optional(&bad, "kind", in.Kind, parseKind)),
				Dataset: optional(&bad, "dataset_id", in.DatasetID, lineage.FindDatasetID),
				After:   orZero(optional(&bad, "cursor", in.Cursor, text.ParseNumber)), Descending: in.descending(), Limit: in.Limit + 1,
			}
			return view(ctx, s, in.Choice, bad, func(snapshot *ledger.Snapshot) (Page[lineage.Finding], error) {
				findings, err := snapshot.Findings(query)
				for i := range findings {
					findings[i].NextStep = s.Commands.Complete(findings[i].NextStep)
				}
				return pageOf(findings, in.Limit, func(f *lineage.Finding) string { return strconv.FormatUint(f.ID, 10) }), err
			})
		})
}

func parseKind(text string) (lineage.FindingKind, error) {
	if kind := lineage.FindingKind(text); slices.Contains(lineage.FindingKinds[:], kind) {
		return kind, nil
	}
	return "", fmt.Errorf("%.40q is not a kind of finding: use one of %v", text, lineage.FindingKinds)
}
