// Package bindings reads and calls a registry through the reference ABI, or any other that can be fitted to it.
//
// abigen's generated code decodes the reference ABI's logs and state. A supplied ABI is decoded by accounts/abi
// into the same generated types. Either way, a log or return value decodes only if packing it again gives the same bytes.
package bindings

import (
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Spec says how a contract differs from the reference. The zero value is the reference.
type Spec struct {
	ABI json.RawMessage `json:"abi,omitempty"`
	// Fields are mappings of the form OURS=THEIRS, such as dataSha256=payloadHash or datasets.status=4.
	Fields []string `json:"fields,omitempty"`
	// StatusEnum names the contract's status values in order.
	StatusEnum []string `json:"status_enum,omitempty"`
}

func (s Spec) abiOrReference() json.RawMessage {
	if len(s.ABI) == 0 {
		return json.RawMessage(RegistryMetaData.ABI)
	}
	return s.ABI
}

// Contract is a Spec made ready for use. It is safe for concurrent use.
type Contract struct {
	spec    Spec
	enum    []lineage.RecordStatus
	bound   map[*role]*binding
	decoder decoder
	// events are the bindings of the roles that are events.
	events   []*binding
	declared map[common.Hash]bool
	reverts  map[[4]byte]string
	// described has the events for each topic0, the standard ones included.
	described map[common.Hash][]*describedEvent

	// noFixedReward is set by the mapping reward=none.
	noFixedReward    bool
	rewardCandidates [][]string
}

// decoder reads logs and return values into the generated types, and refuses any that is not an exact encoding.
// Each method may be called only if its role is bound.
type decoder interface {
	bountyCreated(log *types.Log) (*RegistryBountyCreated, error)
	datasetSubmitted(log *types.Log) (*RegistryDatasetSubmitted, error)
	datasetPaid(log *types.Log) (*RegistryDatasetPaid, error)
	datasetRejected(log *types.Log) (*RegistryDatasetRejected, error)
	datasets(ret []byte) (DatasetsOutput, error)
	bounties(ret []byte) (BountiesOutput, error)
	datasetCount(ret []byte) (*big.Int, error)
}

// Fit finds our events, functions and fields in an ABI. An optional part that is absent or does
// not fit is left out of Features, unless a field mapping names it: then it is an error.
func Fit(spec Spec) (*Contract, error) {
	entries, err := parseEntries(spec.abiOrReference())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadABI, err)
	}
	m, err := parseMapping(spec.Fields)
	if err != nil {
		return nil, err
	}
	c := &Contract{spec: spec, bound: map[*role]*binding{}, declared: map[common.Hash]bool{}, reverts: map[[4]byte]string{}}
	if c.enum, err = parseEnum(spec.StatusEnum); err != nil {
		return nil, err
	}
	m, c.noFixedReward = m.withoutRewardNone()
	if err := c.bindRoles(entries, m); err != nil {
		return nil, err
	}
	if c.described, err = c.describeEvents(entries); err != nil {
		return nil, err
	}
	c.rewardCandidates = c.findRewardCandidates(entries, m)
	c.indexSignatures(entries)

	if len(spec.ABI) == 0 && len(m) == 0 {
		c.decoder = referenceDecoder{registry: referenceRegistry(), bound: c.bound}
	} else {
		c.decoder = suppliedDecoder{bound: c.bound}
	}
	return c, nil
}

func (c *Contract) bindRoles(entries []entry, m mapping) error {
	for _, r := range roles {
		b, err := match(r, entries, m)
		if err != nil {
			if r.required || m.mentions(r) {
				return err
			}
			continue
		}
		for _, other := range c.bound {
			if other.hash == b.hash {
				return fmt.Errorf("%w: it makes %s both %s and %s, and each needs its own", ErrBadMapping, b.Name, other.role.name, r.name)
			}
		}
		c.bound[r] = b
		if r.entryType == eventEntry {
			c.events = append(c.events, b)
		}
	}
	return m.checkUsed()
}

func (c *Contract) indexSignatures(entries []entry) {
	for _, e := range entries {
		switch {
		case e.hasTopic():
			c.declared[e.hash] = true
		case e.Type == errorEntry && e.signature != "":
			c.reverts[e.selector()] = e.Name
		}
	}
}

// Spec returns what the contract was fitted from.
func (c *Contract) Spec() Spec { return c.spec }

// Topic is topic0 of an event, if the ABI has it.
func (c *Contract) Topic(kind lineage.EventKind) (common.Hash, bool) {
	for _, event := range c.events {
		if event.role.kind == kind {
			return event.hash, true
		}
	}
	return common.Hash{}, false
}

// Declares reports whether any event of the ABI, ours or not, has this topic0.
func (c *Contract) Declares(topic0 common.Hash) bool { return c.declared[topic0] }
