package lineage

import (
	"crypto/sha256"
	"slices"
)

// Reading says what bytes that had their digest were taken for, and so which changes of the mapping bear on them.
type Reading struct {
	// Format is the one that a manifest declares.
	Format string `json:"format,omitempty" cbor:"17,keyasint,omitempty"`
	// Labels is set for a JSON object that declares no known format.
	Labels Labels `json:"labels,omitempty,string" cbor:"18,keyasint,omitempty"`
	// Mapping is the ID of the mapping that it was read under. It is empty where no mapping could matter.
	Mapping string `json:"mapping,omitempty" cbor:"19,keyasint,omitempty"`
}

// Labels is a Bloom filter of the values by which a JSON object could name its format. It spares most
// plain files a second download when a format is mapped.
type Labels uint64

// AnyLabel stands for an object that was not read to its end.
const AnyLabel = ^Labels(0)

// LabelOf sets three of the 64 bits. An object with five values then matches about one in a hundred other names.
func LabelOf(value []byte) Labels {
	digest := sha256.Sum256(value)
	return 1<<(digest[0]%64) | 1<<(digest[1]%64) | 1<<(digest[2]%64)
}

func (l Labels) mayHold(name string) bool {
	label := LabelOf([]byte(name))
	return l&label == label
}

// MayDifferUnder reports whether the same bytes could be read as something else under this mapping.
func (r Reading) MayDifferUnder(mapping Mapping) bool {
	if r.Format != "" {
		return r.Mapping != mapping.Only(r.Format).ID()
	}
	return r.Labels != 0 && slices.ContainsFunc(mapping.Formats, r.Labels.mayHold) && r.Mapping != mapping.ID()
}

// underMapping marks evidence that must be gathered again under this mapping. Nil stays nil.
func (e *ArtifactEvidence) underMapping(mapping Mapping) *ArtifactEvidence {
	if e == nil || !e.MayDifferUnder(mapping) {
		return e
	}
	marked := *e
	marked.remapped = true
	return &marked
}

// supersedes reports whether a new attempt shows that the evidence before it was about other shards, or about none.
// What that evidence found then counts for nothing, even if the new shards cannot be fetched.
func (e *ArtifactEvidence) supersedes(prior *ArtifactEvidence) bool {
	switch {
	case !prior.HasDigest():
		return prior.remapped
	case e.Shards == 0:
		return false
	case prior.Shards == 0:
		return true
	}
	return prior.remapped && !e.Outage
}
