// Package proof writes and checks the file that carries a settlement's evidence to someone who does not trust us.
//
// A claim counts as proved only if it follows from a block hash that the checker brought, had from its own nodes,
// or found signed by validators that it trusts.
// Verify asks nodes and gateways, and Check judges with no I/O.
package proof

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// What a proof file calls itself.
const (
	Format  = "arcv-settlement-proof"
	Version = 2
)

const (
	// MaxFile leaves room for two receipts that each spend a 30-million-gas block on logs, in hex. A usual file is under 20 KB.
	MaxFile = 32 << 20
	// maxNodes is the depth of a trie whose keys are the RLP of 64-bit indexes: a node for each nibble, and the root.
	maxNodes = 19
	// maxMessage bounds what is quoted of a file.
	maxMessage = 300
)

// ErrNotAProof means that a file is JSON of another kind.
var ErrNotAProof = errors.New("the file is not a proof")

// File is a settlement's evidence. Until it has been through Check, all of it is its writer's word.
type File struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Dataset holds the claims. It has no history.
	Dataset lineage.Dataset         `json:"dataset"`
	Payment *receiptproof.Inclusion `json:"payment"`
	// Submission is null if its receipt could not be had, and SubmissionOmitted then says why.
	Submission        *receiptproof.Inclusion `json:"submission"`
	SubmissionOmitted string                  `json:"submission_omitted,omitempty"`
	Contract          bindings.Spec           `json:"contract"`
	Policy            lineage.Policy          `json:"policy"`
	// MaxFee is the most of a reward that the indexer let the registry withhold.
	MaxFee lineage.Fee `json:"max_fee,omitempty"`
	// Certificates is left out if Arc's validators are not known to have signed either block.
	Certificates *Certificates `json:"certificates,omitempty"`
	// Artifact is what the gateways showed, or null if they have not been asked yet.
	Artifact *lineage.ArtifactEvidence `json:"artifact"`
}

// claimsAmountCheck is false for version 1, which was written before that check was.
func (f *File) claimsAmountCheck() bool {
	return f.Version > 1 || f.Dataset.Checks.Amount.Result != lineage.Pending
}

// Parse reads a proof file. Repeated, unknown and differently cased names are refused, so that
// no other program can read one claim in a file in which we checked another.
func Parse(content []byte) (*File, error) {
	if len(content) > MaxFile {
		return nil, fmt.Errorf("the file is larger than %d MiB, which no proof is: check the path", MaxFile>>20)
	}
	content, err := text.Decode(content)
	if err != nil {
		return nil, err
	}
	if err := checkLabel(content); err != nil {
		return nil, err
	}
	var file File
	if err := text.UnmarshalStrictJSON(content, &file); err != nil {
		return nil, malformed(err)
	}
	for _, in := range []*receiptproof.Inclusion{file.Payment, file.Submission} {
		if in != nil && len(in.Nodes) > maxNodes {
			return nil, malformed(fmt.Errorf("a receipt has %d nodes, and no trie is deeper than %d", len(in.Nodes), maxNodes))
		}
	}
	if err := file.Certificates.checkLimits(); err != nil {
		return nil, malformed(err)
	}
	if d := file.Dataset; d.History != nil || d.Events != nil || d.MoreEvents {
		return nil, malformed(errors.New("its dataset has a history or events"))
	}
	return &file, nil
}

// checkLabel comes before the strict reading, so that another kind of file, or a later version, is called what it is.
func checkLabel(content []byte) error {
	var label struct {
		Format  any     `json:"format"`
		Version float64 `json:"version"`
	}
	err := text.CheckJSON(content)
	isObject := bytes.HasPrefix(bytes.TrimSpace(content), []byte("{"))
	if err == nil && isObject {
		err = text.UnmarshalJSON(content, &label)
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is empty or cut short: copy or export it again")
	case err != nil:
		return malformed(err)
	case !isObject:
		return fmt.Errorf("%w, since it is not a JSON object", ErrNotAProof)
	case label.Format != Format:
		return fmt.Errorf("%w, since its format is not %q", ErrNotAProof, Format)
	case label.Version != 1 && label.Version != Version:
		return fmt.Errorf("the proof has version %v, and this release reads only versions 1 to %d: upgrade arcv-indexer",
			label.Version, Version)
	}
	return nil
}

func malformed(cause error) error {
	return fmt.Errorf("the file is not a well-formed proof: %s: copy or export it again", quoted(cause))
}

// quoted makes a value from a file safe to show.
func quoted(value any) string { return text.Printable(fmt.Sprint(value), maxMessage) }
