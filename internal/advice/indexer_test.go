package advice

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

func TestAdviceOnIndexing(t *testing.T) {
	misreadAs := func(status lineage.RecordStatus) error {
		return &verifier.MisreadError{Misreading: lineage.Misreading{Status: status, Payments: 5}}
	}
	wantOnlyAdviceToName(t, indexer.ErrEndpointDown, "--rpc")
	wantOnlyAdviceToName(t, indexer.ErrOldLogsUnavailable, "--rpc")
	wantOnlyAdviceToName(t, &indexer.SplitError{Height: 7}, "--rpc")
	wantOnlyAdviceToName(t, &indexer.UnloggedChangeError{Block: 7, Log: "a log"}, "--status-enum")
	wantOnlyAdviceToName(t, &indexer.NoSubmissionsError{FromBlock: 7}, "--from-block")
	wantOnlyAdviceToName(t, misreadAs(lineage.RecordNone), "--abi")
	wantOnlyAdviceToName(t, misreadAs(lineage.RecordPending), "--status-enum")
}
