package lineage

import (
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Artifact is a commitment: the bytes stored under an Arweave id have this digest.
type Artifact struct {
	ArweaveTxID string
	DataSHA256  common.Hash
}

// ArtifactOutcome is what one attempt to check an artifact found.
type ArtifactOutcome string

// The outcomes. Only ArtifactVerified passes.
const (
	ArtifactInconclusive        ArtifactOutcome = "inconclusive"
	ArtifactVerified            ArtifactOutcome = "verified"
	ArtifactMismatchProven      ArtifactOutcome = "mismatch_proven"
	ArtifactMismatchUnproven    ArtifactOutcome = "mismatch_unproven"
	ArtifactNoncanonicalID      ArtifactOutcome = "noncanonical_id"
	ArtifactManifestInvalid     ArtifactOutcome = "manifest_invalid"
	ArtifactManifestUnsupported ArtifactOutcome = "manifest_unsupported"
	ArtifactTooLarge            ArtifactOutcome = "too_large"
)

// ArtifactOutcomes lists them all.
var ArtifactOutcomes = [...]ArtifactOutcome{
	ArtifactInconclusive, ArtifactVerified, ArtifactMismatchProven, ArtifactMismatchUnproven,
	ArtifactNoncanonicalID, ArtifactManifestInvalid, ArtifactManifestUnsupported, ArtifactTooLarge,
}

// ListKind is a form in which other tools list files.
type ListKind string

// The kinds of list.
const (
	ListChecksums ListKind = "checksums"
	ListUploads   ListKind = "uploads"
)

// ListKinds lists them all.
var ListKinds = [...]ListKind{ListChecksums, ListUploads}

// PlainFileDetail is the detail of a verified artifact that is not a manifest.
const PlainFileDetail = "plain file with the committed digest"

// ArtifactEvidence is what the gateways showed about an artifact.
type ArtifactEvidence struct {
	Outcome ArtifactOutcome `json:"outcome" cbor:"1,keyasint"`
	// Detail says what was found, for people. It holds no secret.
	Detail string `json:"detail" cbor:"2,keyasint"`
	// Gateways are the hosts whose answers decided the outcome.
	Gateways []string `json:"gateways,omitempty" cbor:"3,keyasint,omitempty"`
	// Outage is set on a try for which some gateway gave no answer. It is not stored.
	Outage bool `json:"-"`
	// Size counts the verified bytes, a manifest's shards included.
	Size int64 `json:"size,omitempty" cbor:"4,keyasint,omitempty"`
	// Shards is 0 for a plain file.
	Shards int `json:"shards,omitempty" cbor:"5,keyasint,omitempty"`
	// UnprovenShards counts the shards that have no digest, and that no signature could tie to their ids.
	UnprovenShards int `json:"unproven_shards,omitempty" cbor:"6,keyasint,omitempty"`
	// Served is the digest that a mismatch had instead.
	Served *common.Hash `json:"served_sha256,omitempty" cbor:"7,keyasint,omitempty"`
	// Archived says whether the artifact and all its shards are mined and confirmed. Nil is unknown.
	Archived *bool `json:"archived,omitempty" cbor:"8,keyasint,omitempty"`
	// FileServer is set if Archived is nil because every gateway is a plain file server.
	FileServer bool `json:"file_server,omitempty" cbor:"9,keyasint,omitempty"`
	// PartlyAnswered and Unlisted are set if Archived is nil although a real gateway answered. See Confirmation.
	PartlyAnswered bool `json:"partly_answered,omitempty" cbor:"10,keyasint,omitempty"`
	Unlisted       bool `json:"unlisted,omitempty" cbor:"11,keyasint,omitempty"`
	// List is set for bytes that have their digest, and look like a list of files in another format.
	List ListKind `json:"list,omitempty" cbor:"12,keyasint,omitempty"`
	Reading
	// remapped is set if the mapping has since changed in a way that bears on the reading.
	remapped bool
	// RulesVersion is the version under which bytes that had their digest were read.
	RulesVersion int `json:"rules_version,omitempty" cbor:"13,keyasint,omitempty"`
	// Misses counts the failures in a row to fetch a verified artifact again, and MissDetail tells of the last.
	Misses     int       `json:"misses,omitempty" cbor:"14,keyasint,omitempty"`
	MissDetail string    `json:"miss_detail,omitempty" cbor:"15,keyasint,omitempty"`
	Time       time.Time `json:"time" cbor:"16,keyasint"`
}

// ShardEvidence records that one shard of a manifest had its digest.
type ShardEvidence struct {
	Index    int
	Size     int64
	Archived bool
	// Unproven is set for a shard with no digest, which no signature ties to its id.
	Unproven bool
}
