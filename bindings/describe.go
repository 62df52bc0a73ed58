package bindings

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// standardEvents are those of proxies and of OpenZeppelin's base contracts, which a registry's own ABI often lacks.
// Initialized is there twice: its version is a uint8 in OpenZeppelin 4 and a uint64 in 5.
//
//go:embed standard_events.json
var standardEvents json.RawMessage

// describeVersion is part of EventsDigest. Raise it when Describe answers differently under the same ABI.
const describeVersion = 1

// Description is what a log says. It is zero for a log that is not the exact encoding of a known event.
type Description struct {
	// Name is the event's name in the ABI.
	Name string
	// Fields is a JSON object with the ABI's names in the ABI's order. Integers are decimal strings, and addresses,
	// bytes and the hashes of indexed values are lower-case hex. In text, NUL and invalid UTF-8 become U+FFFD.
	Fields json.RawMessage
	// DatasetID and BountyID are nil unless the event names a dataset or a bounty.
	DatasetID, BountyID *lineage.Uint256
}

// Describe reads any log of the registry, as an event of the ABI or else as a standard one.
// Its time and memory are bounded by the log's size.
func (c *Contract) Describe(topics []common.Hash, data []byte) Description {
	if len(topics) == 0 {
		return Description{}
	}
	for _, inForce := range [...]bool{true, false} {
		for _, event := range c.described[topics[0]] {
			if (event.period == c.period) != inForce {
				continue
			}
			if values, err := event.codec.unpack(topics[1:], data); err == nil {
				return event.describe(values)
			}
		}
	}
	return Description{}
}

// EventsDigest changes whenever Describe could answer differently.
func (c *Contract) EventsDigest() common.Hash {
	text := fmt.Appendln(nil, describeVersion)
	for _, topic := range slices.SortedFunc(maps.Keys(c.described), common.Hash.Cmp) {
		for _, event := range c.described[topic] {
			text = fmt.Appendln(text, topic, event.datasetLeaf, event.bountyLeaf, keysOf(event.fields))
			if event.period > 0 {
				text = fmt.Appendln(text, "from", event.period)
			}
			for _, p := range event.codec.parameters {
				text = fmt.Appendln(text, p.indexed)
			}
		}
	}
	return crypto.Keccak256Hash(text)
}

// keysOf spells out the keys of an object and of the objects in it.
func keysOf(fields []jsonField) string {
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key+keysOf(f.members))
	}
	return fmt.Sprint(keys)
}

// describedEvent is one event that Describe knows.
type describedEvent struct {
	name string
	// period is that of its version.
	period uint64
	codec  *codec
	fields []jsonField
	// datasetLeaf and bountyLeaf are the positions of the ids among the leaves, or -1.
	datasetLeaf, bountyLeaf int
}

func (e *describedEvent) describe(values []any) Description {
	leaves := leafValues(e.codec.parameters, values)
	id := func(position int) *lineage.Uint256 {
		if position < 0 {
			return nil
		}
		return new(toUint256(toBig(leaves[position])))
	}
	// A field of the usual events takes about 50 bytes.
	object := make([]byte, 0, 64*len(values))
	return Description{
		Name:      e.name,
		Fields:    appendObject(object, e.fields, values),
		DatasetID: id(e.datasetLeaf),
		BountyID:  id(e.bountyLeaf),
	}
}

// describeEvents lists the events for each topic0. Several may share one and index different fields,
// and the first that decodes is taken: a mapped event, then the rest of the ABIs from the newest, then the standard ones.
func (c *Contract) describeEvents() (map[common.Hash][]*describedEvent, error) {
	standard, err := parseEntries(standardEvents)
	if err != nil {
		return nil, err
	}
	described := map[common.Hash][]*describedEvent{}
	add := func(e entry, period uint64, mapped map[field]int) {
		described[e.hash] = append(described[e.hash], &describedEvent{
			name:        e.Name,
			period:      period,
			codec:       e.in,
			fields:      jsonFields(e.in.parameters),
			datasetLeaf: c.idLeaf(datasetID, e.in.leaves, mapped),
			bountyLeaf:  c.idLeaf(bountyID, e.in.leaves, mapped),
		})
	}
	for _, event := range c.events {
		add(event.entry, event.version.period, event.positions)
	}
	for _, v := range slices.Backward(c.versions) {
		for _, e := range v.entries {
			if e.hasTopic() {
				add(e, v.period, nil)
			}
		}
	}
	for _, e := range standard {
		add(e, 0, nil)
	}
	return described, nil
}

// idLeaf is the position of the leaf that holds the dataset's or the bounty's id: the mapped one,
// or else the first with the id's name. It is -1 if there is none.
func (c *Contract) idLeaf(id field, leaves []*parameter, mapped map[field]int) int {
	if position, ok := mapped[id]; ok {
		return position
	}
	return slices.IndexFunc(leaves, func(p *parameter) bool {
		return p.typ.T == abi.UintTy && c.namesID(id, p.name)
	})
}

// namesID reports whether a field of this name holds the id. A name that the mapped events give to the other id does not.
func (c *Contract) namesID(id field, name string) bool {
	other := datasetID
	if id == datasetID {
		other = bountyID
	}
	if name == "" || c.isMappedName(other, name) {
		return false
	}
	return c.isMappedName(id, name) || sameName(id.String(), name)
}

// isMappedName reports whether a mapped event has the field under this name.
func (c *Contract) isMappedName(f field, name string) bool {
	return slices.ContainsFunc(c.events, func(event *binding) bool {
		return event.has(f) && sameName(event.parameter(f).name, name)
	})
}
