package verifier

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

const (
	manifestFormat = "arcv-manifest"

	// maxManifestSize bounds what is held in memory to parse one manifest.
	maxManifestSize = 16 << 20
	// maxShards bounds one manifest's work: contributors write manifests, and we pay for the downloads.
	maxShards = 100_000
	// maxManifestDepth leaves ample room for metadata. The profile itself nests three deep.
	maxManifestDepth = 100
)

// shard is one file of a manifest.
type shard struct {
	lineage.Artifact
	path string
	size int64 // negative if the manifest does not say
}

// name is short and printable, whatever the manifest holds.
func (s shard) name(index, count int) string {
	label := s.path
	if label == "" {
		label = s.ArweaveTxID
	}
	return fmt.Sprintf("shard %d of %d (%+.60q)", index+1, count, label)
}

// checkSize fails a verified shard whose size the manifest misstates.
func (s shard) checkSize(evidence lineage.ArtifactEvidence) lineage.ArtifactEvidence {
	if evidence.Outcome != lineage.ArtifactVerified || s.size < 0 || s.size == evidence.Size {
		return evidence
	}
	return lineage.ArtifactEvidence{
		Outcome: lineage.ArtifactManifestInvalid, Gateways: evidence.Gateways,
		Detail: fmt.Sprintf("it has %d bytes, but the manifest says %d", evidence.Size, s.size),
	}
}

// reading is what an artifact turned out to be. The zero value is a plain file.
type reading struct {
	shards  []shard
	refusal lineage.ArtifactOutcome // set for a manifest that cannot be followed
	remark  string
	list    lineage.ListKind // set if that manifest is in another format
}

func refuse(outcome lineage.ArtifactOutcome, format string, args ...any) reading {
	return reading{refusal: outcome, remark: fmt.Sprintf(format, args...)}
}

// describe completes the evidence that an artifact has its digest. For a manifest, the result
// stands only if every shard passes too.
func (r reading) describe(evidence lineage.ArtifactEvidence) lineage.ArtifactEvidence {
	evidence.RulesVersion = lineage.RulesVersion
	switch {
	case r.refusal != "":
		evidence.Outcome, evidence.Detail, evidence.List = r.refusal, r.remark, r.list
		if !evidence.HasDigest() {
			evidence.Size = 0
		}
	case r.shards == nil:
		evidence.Detail = lineage.PlainFileDetail
	default:
		evidence.Detail = "manifest and every shard with the committed digests"
		evidence.Shards = len(r.shards)
	}
	return evidence
}

// notJSON is a file that declares the format, but is not one valid JSON object.
var notJSON = refuse(lineage.ArtifactManifestInvalid,
	"it declares the format %s, but is not one valid JSON object; write it as strict JSON, with nothing around it", manifestFormat)

// A path saved in a legacy encoding does not make a manifest a plain file.
var anyPathEncoding = jsontext.AllowInvalidUTF8(true)

// parseManifest reads UTF-8 text that declares the manifest format and is within the limits of
// size and depth. Keys match exactly, and unknown ones are ignored.
func parseManifest(text []byte) reading {
	if value := jsontext.Value(text); value.Kind() != '{' || !value.IsValid(anyPathEncoding, jsontext.AllowDuplicateNames(true)) {
		return notJSON
	}
	var fields struct {
		Version    jsontext.Value `json:"version"`
		MerkleRoot jsontext.Value `json:"merkleRoot"`
		Shards     jsontext.Value `json:"shards"`
	}
	// The text is valid apart from repeated keys, and these fields take any value.
	if repeated, ok := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(text, &fields, anyPathEncoding)); ok {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest repeats the key %+.60q", repeated.JSONPointer.LastToken())
	}
	if version, err := strconv.ParseFloat(string(fields.Version), 64); err != nil || version != 1 {
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest's version is not 1, the only one supported")
	}

	r := parseShards(fields.Shards)
	if r.refusal != "" || fields.MerkleRoot == nil || fields.MerkleRoot.Kind() == 'n' {
		return r
	}
	var stated string
	err := json.Unmarshal(fields.MerkleRoot, &stated)
	root, ok := parseDigest(stated)
	if want := merkleRoot(r.shards); err != nil || !ok || root != want {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest's merkleRoot is wrong: its shards give %s", want)
	}
	return r
}

// parseShards counts before it decodes, so that millions of tiny entries take no memory.
func parseShards(list jsontext.Value) reading {
	var entries []jsontext.Value
	decoder := jsontext.NewDecoder(bytes.NewBuffer(list), anyPathEncoding)
	if start, err := decoder.ReadToken(); err == nil && start.Kind() == '[' {
		for entry, err := decoder.ReadValue(); err == nil; entry, err = decoder.ReadValue() {
			if len(entries) == maxShards {
				return refuse(lineage.ArtifactManifestUnsupported, "the manifest has more than %d shards", maxShards)
			}
			entries = append(entries, entry.Clone())
		}
	}
	if len(entries) == 0 {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest lists no shards")
	}
	shards := make([]shard, len(entries))
	for i, entry := range entries {
		var err error
		if shards[i], err = parseShard(entry); err != nil {
			outcome := lineage.ArtifactManifestInvalid
			if errors.Is(err, arweave.ErrAlias) {
				outcome = lineage.ArtifactNoncanonicalID
			}
			return refuse(outcome, "%s: %s", shards[i].name(i, len(shards)), err)
		}
	}
	return reading{shards: shards}
}

// parseShard returns what it could read even when it fails, so that the shard can be named.
func parseShard(entry jsontext.Value) (shard, error) {
	var fields struct {
		Path   string `json:"path"`
		ID     string `json:"arweaveTxId"`
		SHA256 string `json:"sha256"`
		// Some tools write 1024 as 1024.0. A float is exact up to 8 PiB.
		Size *float64 `json:"size"`
	}
	err := json.Unmarshal(entry, &fields, anyPathEncoding)
	digest, ok := parseDigest(fields.SHA256)
	s := shard{Artifact: lineage.Artifact{ArweaveTxID: fields.ID, DataSHA256: digest}, path: fields.Path, size: -1}
	switch {
	case err != nil, fields.Size != nil && (*fields.Size != math.Trunc(*fields.Size) || *fields.Size >= math.MaxInt64):
		return s, errors.New("it must be an object with text for path, arweaveTxId and sha256, and a whole number for size")
	case !ok:
		return s, errors.New("its sha256 must be 64 hex digits")
	case fields.Size != nil && *fields.Size < 0:
		return s, errors.New("its size is negative")
	case fields.Size != nil:
		s.size = int64(*fields.Size)
	}
	return s, arweave.CheckID(fields.ID)
}

// parseDigest also takes a digest without 0x, as sha256sum prints it.
func parseDigest(text string) (digest common.Hash, ok bool) {
	err := digest.UnmarshalText([]byte("0x" + strings.TrimPrefix(text, "0x")))
	return digest, err == nil
}

// merkleRoot is RFC 6962's tree hash over the digests of one or more shards.
func merkleRoot(shards []shard) common.Hash {
	if len(shards) == 1 {
		return sha256.Sum256(slices.Concat([]byte{0}, shards[0].DataSHA256[:]))
	}
	split := 1 << (bits.Len(uint(len(shards)-1)) - 1)
	left, right := merkleRoot(shards[:split]), merkleRoot(shards[split:])
	return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
}
