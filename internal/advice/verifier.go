package advice

import (
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

var verifierRules = []rule{
	when(proof.ErrNotAProof, "`arcv-indexer proof export` writes one"),
}
