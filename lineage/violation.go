package lineage

import (
	"fmt"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// ViolationCause is the deployment's one finding for a final block that was replaced.
func ViolationCause(violation finality.Violation) Cause {
	return Cause{
		Kind: FindingFinalityViolation,
		Detail: fmt.Sprintf("block %d was held final and has been replaced, so indexing is halted; "+
			"block %d is the last that both chains are known to share", violation.Replaced.Number, violation.LastAgreed()),
		Evidence: map[string]string{
			"block_number": strconv.FormatUint(violation.Replaced.Number, 10),
			"held_hash":    violation.Replaced.Hash.Hex(),
			"new_hash":     violation.Replacement.Hex(),
		},
	}
}
