package advice

import (
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

var indexerRules = []rule{
	when(indexer.ErrOldLogsUnavailable, "no settlement rests on the others; to add them, run `arcv-indexer rescan` "+
		"with an --rpc that has the full history"),
	when(indexer.ErrNoValidators, "give --validators FILE, or another --finality"),
	when(indexer.ErrOtherValidators, "correct --validators or --rpc"),
	when(indexer.ErrCertifiedWithoutInclusion, "drop --no-inclusion, or --finality certified"),
	when(indexer.ErrSetUnreadable, "try again, or give only endpoints of Arc that serve eth_getStorageAt"),
	when(validators.ErrBadFile, "`arcv-indexer validators` writes one"),
	when(indexer.ErrEndpointDown, "check --rpc and that the node is running"),
	whenType(func(*indexer.SplitError) string { return "remove the --rpc that is wrong" }),
	whenType(func(*indexer.UnloggedChangeError) string {
		return "give the contract's own ABI with --abi, and check --status-enum"
	}),
	whenType(func(*indexer.NoSubmissionsError) string {
		return "give its own ABI with --abi or, if the datasets are older, lower --from-block"
	}),
}
