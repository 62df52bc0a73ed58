package lineage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
)

const (
	// MaxPasted is several times the longest link or checksum listing that names one thing.
	MaxPasted = 4096
	// maxNamedCandidates keeps the message about an ambiguous text readable.
	maxNamedCandidates = 3
)

// IdentifierKind is what an identifier's shape, or the word before it, says that it names.
type IdentifierKind string

// The kinds, in the words that messages use. A number that nothing labels is taken for whatever is asked for.
const (
	AnyNumber         IdentifierKind = "number"
	DatasetNumber     IdentifierKind = "dataset"
	BountyNumber      IdentifierKind = "bounty"
	FindingNumber     IdentifierKind = "finding"
	BlockNumber       IdentifierKind = "block"
	HashIdentifier    IdentifierKind = "hash"
	AddressIdentifier IdentifierKind = "address"
	ArweaveIdentifier IdentifierKind = "Arweave id"
)

var (
	// ErrNoIdentifier means that a text holds nothing with the shape of an identifier.
	ErrNoIdentifier = errors.New("holds no whole dataset id, digest, Arweave id, transaction hash or address")
	// ErrShortened is a case of ErrNoIdentifier.
	ErrShortened = fmt.Errorf("%w, only a shortened one: copy all of it, or the link behind it", ErrNoIdentifier)
)

// Identifier is what a pasted text names.
type Identifier struct {
	Kind IdentifierKind
	// Value has nothing around it, and its hex digits are in lower case.
	Value string
	// ChainID and Registry are set by a link to the dashboard or the API that names its deployment.
	ChainID  *uint64
	Registry *common.Address
}

// String gives only the start of a long value, since what looks like a hash in a URL may be its key.
func (id Identifier) String() string {
	if id.Kind.isNumber() {
		return string(id.Kind) + " " + id.Value
	}
	return fmt.Sprintf("%s %.8s…", id.Kind, id.Value)
}

// Is reports whether the identifier is of a kind, or a number that could be.
func (id Identifier) Is(kind IdentifierKind) bool {
	return id.Kind == kind || id.Kind == AnyNumber && kind.isNumber()
}

// IsUnsearchable reports whether it is the number of something other than a dataset.
func (id Identifier) IsUnsearchable() bool { return id.Kind.isNumber() && !id.Is(DatasetNumber) }

func (k IdentifierKind) isNumber() bool {
	return slices.Contains([]IdentifierKind{AnyNumber, DatasetNumber, BountyNumber, FindingNumber, BlockNumber}, k)
}

// FindIdentifier finds the one identifier in what a person has typed or pasted: a bare value, a link, the output of
// a checksum tool or a sentence. It never chooses among several.
func FindIdentifier(pasted string) (Identifier, error) {
	if len(pasted) > MaxPasted {
		return Identifier{}, fmt.Errorf("the text has %d bytes, and the limit is %d: give the identifier alone", len(pasted), MaxPasted)
	}
	visible := visibleText(pasted)
	found := distinctIdentifiers(identifiersIn(visible))
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Identifier{}, ambiguous(found)
	case shortenedHex.MatchString(visible):
		return Identifier{}, fmt.Errorf("%.80q %w", pasted, ErrShortened)
	}
	return Identifier{}, fmt.Errorf("%.80q %w", pasted, ErrNoIdentifier)
}

func distinctIdentifiers(all []Identifier) (distinct []Identifier) {
	for _, id := range all {
		isSame := func(other Identifier) bool {
			sameKind := id.Is(other.Kind) || other.Is(id.Kind)
			return sameKind && strings.TrimPrefix(id.Value, "0x") == strings.TrimPrefix(other.Value, "0x")
		}
		if !slices.ContainsFunc(distinct, isSame) {
			distinct = append(distinct, id)
		}
	}
	return distinct
}

func ambiguous(found []Identifier) error {
	var names []string
	for _, id := range found[:min(len(found), maxNamedCandidates)] {
		names = append(names, id.String())
	}
	if len(found) > maxNamedCandidates {
		names = append(names, "…")
	}
	return fmt.Errorf("the text holds %d identifiers (%s): give one of them", len(found), strings.Join(names, ", "))
}

// CheckSearch refuses a search for several things at once, for a bounty, a finding or a block, and one that is too long.
// A text with no identifier passes, since a contract may take any text as an Arweave id.
func CheckSearch(pasted string) error {
	id, err := FindIdentifier(pasted)
	switch {
	case errors.Is(err, ErrNoIdentifier):
		return nil
	case id.IsUnsearchable():
		return fmt.Errorf("that names %s: give a dataset id, digest, Arweave id, transaction hash or address", id)
	}
	return err
}

// FindAddress is ParseAddress for pasted text.
func FindAddress(pasted string) (common.Address, error) {
	return FindValue(pasted, AddressIdentifier, ParseAddress)
}

// FindHash is ParseHash for pasted text.
func FindHash(pasted string) (common.Hash, error) {
	return FindValue(pasted, HashIdentifier, ParseHash)
}

// FindDatasetID is ParseUint256 for pasted text that names a dataset.
func FindDatasetID(pasted string) (Uint256, error) {
	return FindValue(pasted, DatasetNumber, ParseUint256)
}

// FindBountyID is ParseUint256 for pasted text that names a bounty.
func FindBountyID(pasted string) (Uint256, error) {
	return FindValue(pasted, BountyNumber, ParseUint256)
}

// FindValue parses the identifier of one kind in pasted text. What parse takes as it stands keeps its meaning.
func FindValue[T any](pasted string, kind IdentifierKind, parse func(string) (T, error)) (value T, err error) {
	value, malformed := parse(pasted)
	if malformed == nil {
		return value, nil
	}
	id, err := FindIdentifier(pasted)
	switch {
	case errors.Is(err, ErrNoIdentifier):
		return value, malformed
	case err != nil:
		return value, err
	case id.ChainID != nil || id.Registry != nil:
		// Another deployment has other things under the same numbers.
		return value, fmt.Errorf("that link names a deployment as well as %s: choose the deployment, and give the number alone", id)
	case id.Is(kind):
		return parse(id.Value)
	case id.Kind == AnyNumber:
		return value, malformed
	}
	// The value is not repeated: a hash where an address belongs may be a private key.
	return value, fmt.Errorf("that is the wrong kind of identifier: got %s, want %s", id.Kind, kind)
}
