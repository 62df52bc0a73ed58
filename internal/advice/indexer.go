package advice

import (
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

var indexerRules = []rule{
	when(indexer.ErrEndpointDown, "check --rpc and that the node is running"),
	when(chain.ErrNoTag, "choose a policy that this node supports, such as --finality confirmations:N"),
	whenType(func(*indexer.SplitError) string { return "remove the --rpc that is wrong" }),
	whenType(func(*indexer.UnloggedChangeError) string {
		return "give the contract's own ABI with --abi, and check --status-enum"
	}),
	whenType(func(*indexer.NoSubmissionsError) string {
		return "give its own ABI with --abi or, if the datasets are older, lower --from-block"
	}),
	whenType(func(err *verifier.MisreadError) string {
		if err.Status == lineage.RecordNone {
			return "give the contract's own ABI with --abi"
		}
		return "`arcv-indexer doctor` suggests the right --status-enum"
	}),
}
