// Package bindings reads and calls a registry through the reference ABI, or any other that can be
// fitted to it. A log or return value decodes only if it is the exact encoding of what the ABI
// declares: anything else is an error that names the cause and the flag to change.
//
// registry.gen.go is abigen's output for the reference contract, and the source of the default ABI.
package bindings

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Errors that decoding wraps. Neither goes away on a retry.
var (
	ErrWrongABI  = errors.New("the ABI does not match the contract")
	ErrWrongEnum = errors.New("the status enum does not match the contract")
)

// Spec is what --abi, --abi-field and --status-enum say. The zero value is the reference.
type Spec struct {
	ABI        json.RawMessage `json:"abi,omitempty"`
	Fields     []string        `json:"fields,omitempty"`
	StatusEnum []string        `json:"status_enum,omitempty"`
}

// Contract is a Spec made ready for use. It is safe for concurrent use.
type Contract struct {
	spec     Spec
	enum     []lineage.RecordStatus
	bound    map[*role]*binding
	events   []event
	declared map[common.Hash]bool
	reverts  map[[4]byte]string
	// described has the events for each topic0, the standard ones included.
	described map[common.Hash][]*describedEvent

	// rewardDenied is set by --abi-field reward=none.
	rewardDenied     bool
	rewardCandidates []string
}

type event struct {
	*binding
	kind lineage.EventKind
}

var eventKinds = map[*role]lineage.EventKind{
	createdRole:   lineage.BountyCreated,
	submittedRole: lineage.DatasetSubmitted,
	paidRole:      lineage.DatasetPaid,
	rejectedRole:  lineage.DatasetRejected,
}

// Fit finds our events, functions and fields in an ABI. An optional part that is absent or does
// not fit is left out of Features, unless an --abi-field names it: then it is an error.
func Fit(spec Spec) (*Contract, error) {
	document := spec.ABI
	if len(document) == 0 {
		document = json.RawMessage(RegistryMetaData.ABI)
	}
	entries, err := parseEntries(document)
	if err != nil {
		return nil, fmt.Errorf("--abi: %w", err)
	}
	m, err := parseMapping(spec.Fields)
	if err != nil {
		return nil, err
	}
	c := &Contract{spec: spec, bound: map[*role]*binding{}, declared: map[common.Hash]bool{}, reverts: map[[4]byte]string{}}
	if c.enum, err = parseEnum(spec.StatusEnum); err != nil {
		return nil, err
	}
	m, c.rewardDenied = m.withoutDeniedReward()
	for _, r := range roles {
		b, err := match(r, entries, m)
		if err == nil {
			err = c.adopt(b)
		}
		if err != nil && (r.required || m.mentions(r) || b != nil) {
			return nil, err
		}
	}
	if err := m.checkUsed(); err != nil {
		return nil, err
	}
	if c.described, err = c.describeEvents(entries); err != nil {
		return nil, err
	}
	c.rewardCandidates = c.findRewardCandidates(entries, m)
	for _, e := range entries {
		switch {
		case e.signature == "":
		case e.Type == eventEntry && !e.Anonymous:
			c.declared[e.hash] = true
		case e.Type == errorEntry:
			c.reverts[e.selector()] = e.Name
		}
	}
	return c, nil
}

func (c *Contract) adopt(b *binding) error {
	for _, other := range c.bound {
		if other.hash == b.hash {
			return fmt.Errorf("--abi-field makes %s both %s and %s: map each to its own", b.Name, other.role.name, b.role.name)
		}
	}
	c.bound[b.role] = b
	if kind, ok := eventKinds[b.role]; ok {
		c.events = append(c.events, event{b, kind})
	}
	return nil
}

// Spec returns what the contract was fitted from.
func (c *Contract) Spec() Spec { return c.spec }

// Selectors is a digest of how events and dataset records decode: their signatures, what is
// indexed, and where each field lies. Two contracts with one digest read the same facts from a
// chain, whatever their enums, spelling or other entries.
func (c *Contract) Selectors() common.Hash {
	return c.selectorsOf(submittedRole, paidRole, rejectedRole, createdRole, datasetsRole)
}

// SelectorsWithoutBounties is what Selectors would be if no event fitted BountyCreated.
func (c *Contract) SelectorsWithoutBounties() common.Hash {
	return c.selectorsOf(submittedRole, paidRole, rejectedRole, datasetsRole)
}

func (c *Contract) selectorsOf(decoded ...*role) common.Hash {
	var description []byte
	for _, r := range decoded {
		b := c.bound[r]
		if b == nil {
			continue
		}
		l := b.in
		if r == datasetsRole {
			l = b.out
		}
		description = fmt.Appendf(description, "\n%s %s", r.name, b.signature)
		for _, p := range l.leaves {
			name := "_"
			if f := slices.Index(l.fields[:], p); f >= 0 {
				name = field(f).String()
			}
			description = fmt.Append(description, " ", name, ":", p.canonical, p.topic, p.pointers, p.offset)
		}
	}
	return crypto.Keccak256Hash(description)
}

// Topic is topic0 of an event, if the ABI has it.
func (c *Contract) Topic(kind lineage.EventKind) (common.Hash, bool) {
	for _, e := range c.events {
		if e.kind == kind {
			return e.hash, true
		}
	}
	return common.Hash{}, false
}

// Declares reports whether any event of the ABI, ours or not, has this topic0.
func (c *Contract) Declares(topic0 common.Hash) bool { return c.declared[topic0] }

// wrongABI explains why something that the contract produced does not decode.
func (c *Contract) wrongABI(subject string, cause error) error {
	advice := "check --abi and --abi-field against the deployed contract"
	if len(c.spec.ABI) == 0 {
		advice = "give the deployed contract's own ABI with --abi"
	}
	return fmt.Errorf("%w: %s: %w; %s", ErrWrongABI, subject, cause, advice)
}
