// Package bindings reads and calls a registry through the reference ABI, or any other that can be fitted to it.
// A contract that has been upgraded has an ABI for each of its versions, and all of them are used.
//
// abigen's generated code decodes the reference ABI's logs and state. A supplied ABI is decoded by accounts/abi
// into the same generated types. Either way, a log or return value decodes only if packing it again gives the same bytes.
package bindings

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Contract is a Spec made ready for use. It is safe for concurrent use.
type Contract struct {
	spec Spec
	enum []lineage.RecordStatus
	// versions has one for each ABI, oldest first.
	versions []*version
	// period is the first block of the versions that are tried first. See At.
	period uint64
	// bound has the entries that play each role, newest first.
	bound   map[*role][]*binding
	decoder decoder
	// events are the bindings of the roles that are events.
	events  []*binding
	reverts map[[4]byte]string
	// described has the events for each topic0, the standard ones included.
	described map[common.Hash][]*describedEvent

	// noFixedReward is set by the mapping reward=none.
	noFixedReward    bool
	rewardCandidates [][]string
}

// decoder reads logs and return values into the generated types, and refuses any that is not an exact encoding.
// Each method takes a binding of its own role.
type decoder interface {
	bountyCreated(b *binding, log *types.Log) (*RegistryBountyCreated, error)
	datasetSubmitted(b *binding, log *types.Log) (*RegistryDatasetSubmitted, error)
	datasetPaid(b *binding, log *types.Log) (*RegistryDatasetPaid, error)
	datasetRejected(b *binding, log *types.Log) (*RegistryDatasetRejected, error)
	datasets(b *binding, ret []byte) (DatasetsOutput, error)
	bounties(b *binding, ret []byte) (BountiesOutput, error)
	datasetCount(b *binding, ret []byte) (*big.Int, error)
}

// Fit finds our events, functions and fields in each ABI. An optional part that is absent or does
// not fit is left out of Features, unless a field mapping names it: then it is an error.
func Fit(spec Spec) (*Contract, error) {
	versions, err := parseVersions(spec)
	if err != nil {
		return nil, err
	}
	m, err := parseMapping(spec.Fields, len(versions) > 1)
	if err != nil {
		return nil, err
	}
	c := &Contract{spec: spec, versions: versions, bound: map[*role][]*binding{}, reverts: map[[4]byte]string{}}
	c.period = c.newest().period
	if c.enum, err = parseEnum(spec.StatusEnum); err != nil {
		return nil, err
	}
	m, c.noFixedReward = m.withoutRewardNone()
	if err := c.bindVersions(m); err != nil {
		return nil, err
	}
	if c.described, err = c.describeEvents(); err != nil {
		return nil, err
	}
	c.rewardCandidates = c.newest().findRewardCandidates()
	c.indexReverts()

	if len(spec.ABI) == 0 && len(versions) == 1 && len(m) == 0 {
		c.decoder = referenceDecoder{registry: referenceRegistry()}
	} else {
		c.decoder = suppliedDecoder{}
	}
	return c, nil
}

func (c *Contract) bindVersions(m mapping) error {
	for _, v := range c.versions {
		v.mapping = m
		if len(c.versions) > 1 {
			v.mapping = m.applicableTo(v.entries)
		}
		if err := v.bindRoles(); err != nil {
			return inVersion(v.number, len(c.versions), err)
		}
	}
	for _, v := range slices.Backward(c.versions) {
		for _, b := range v.bindings {
			if err := c.add(b); err != nil {
				return err
			}
		}
	}
	return m.checkUsed()
}

func (c *Contract) add(b *binding) error {
	for _, r := range roles {
		isSameEntry := func(other *binding) bool { return other.hash == b.hash }
		if r != b.role && slices.ContainsFunc(c.bound[r], isSameEntry) {
			return fmt.Errorf("%w: it makes %s both %s and %s, and each needs its own", ErrBadMapping, b.Name, r.name, b.role.name)
		}
	}
	// Most entries outlive an upgrade, and need decoding only once.
	isRepeat := func(other *binding) bool {
		return other.version.period == b.version.period && other.layout() == b.layout()
	}
	if slices.ContainsFunc(c.bound[b.role], isRepeat) {
		return nil
	}
	c.bound[b.role] = append(c.bound[b.role], b)
	if b.role.entryType == eventEntry {
		c.events = append(c.events, b)
	}
	return nil
}

func (c *Contract) indexReverts() {
	for _, v := range c.versions {
		for _, e := range v.entries {
			if e.Type == errorEntry && e.signature != "" {
				c.reverts[e.selector()] = e.Name
			}
		}
	}
}

// Spec returns what the contract was fitted from.
func (c *Contract) Spec() Spec { return c.spec }

// Topics has topic0 of each version of an event, newest first.
func (c *Contract) Topics(kind lineage.EventKind) (topics []common.Hash) {
	for _, event := range c.events {
		if event.role.kind == kind && !slices.Contains(topics, event.hash) {
			topics = append(topics, event.hash)
		}
	}
	return topics
}
