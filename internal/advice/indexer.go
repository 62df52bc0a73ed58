package advice

import (
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

var indexerRules = []rule{
	whenType(func(err *verifier.MisreadError) string {
		if err.Status == lineage.RecordNone {
			return "give the contract's own ABI with --abi"
		}
		return "`arcv-indexer doctor` suggests the right --status-enum"
	}),
}
