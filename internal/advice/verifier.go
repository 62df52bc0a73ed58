package advice

import (
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

var verifierRules = []rule{
	whenType(func(err *verifier.MisreadError) string {
		if err.Status == lineage.RecordNone {
			return "give the contract's own ABI with --abi"
		}
		return "`arcv-indexer doctor` suggests the right --status-enum"
	}),
	when(proof.ErrNotAProof, "`arcv-indexer proof export` writes one"),
	whenType(func(*proof.OtherChainError) string { return "correct --rpc, or --network and --chain-id" }),
	whenType(func(*proof.LocalCopyError) string { return "check --artifact" }),

	when(proof.ErrNeverKept, "under --no-inclusion, every proof takes `arcv-indexer proof export` with an --rpc that has the block"),
	when(proof.ErrNotKeptYet, "export it again once `arcv-indexer sync` or `run` has caught up"),
	when(proof.ErrNotServed, "run `arcv-indexer sync` with an --rpc that keeps old receipts"),
	when(proof.ErrNotCertified, "if this lasts, `arcv-indexer doctor` says whether the endpoints serve it"),
	when(proof.ErrBeforeSet, "run `arcv-indexer sync` with an older --validators"),
	when(proof.ErrWrongNode, "export it with an --rpc that is"),
}
