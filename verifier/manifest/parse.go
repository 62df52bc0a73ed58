package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// notJSON is a file that declares the format, but is not one valid JSON object.
var notJSON = refuse(lineage.ArtifactManifestInvalid,
	"it declares the format %s, but is not one valid JSON object; write it as strict JSON, with nothing around it", Format)

// parse reads a file that declares the format and is within the limits of size and depth. Keys match exactly,
// and unknown ones are ignored. Bytes that are not UTF-8, as in a path in a legacy encoding, are replaced.
func parse(file []byte) Contents {
	if firstByte(file) != '{' || !json.Valid(file) {
		return notJSON
	}
	if key, repeated := text.RepeatedJSONKey(file); repeated {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest repeats the key %+.60q", key)
	}
	var version, root, shards json.RawMessage
	if err := decodeObject(file, map[string]any{"version": &version, "merkleRoot": &root, "shards": &shards}); err != nil {
		return notJSON
	}
	if number, err := strconv.ParseFloat(string(version), 64); err != nil || number != 1 {
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest's version is not 1, the only one supported")
	}

	contents := parseShards(shards)
	statesRoot := root != nil && string(root) != "null"
	if contents.refusal != "" || !statesRoot {
		return contents
	}
	var stated string
	err := json.Unmarshal(root, &stated)
	got, ok := parseDigest(stated)
	if want := merkleRoot(contents.Shards); err != nil || !ok || got != want {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest's merkleRoot is wrong: its shards give %s", want)
	}
	return contents
}

// firstByte is the first that is not white space, or 0.
func firstByte(file []byte) byte {
	if file = bytes.TrimLeft(file, " \t\r\n"); len(file) > 0 {
		return file[0]
	}
	return 0
}

// decodeObject decodes the members that have a target. A struct would also match keys in another case,
// and a map would hold every unknown key. As in json.Unmarshal, null changes nothing.
func decodeObject(object []byte, targets map[string]any) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	start, err := decoder.Token()
	if err != nil || start == nil {
		return err
	}
	if start != json.Delim('{') {
		return errors.New("it is not an object")
	}
	var ignored json.RawMessage
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		target, known := targets[key]
		if !known {
			target = &ignored
		}
		if err := decoder.Decode(target); err != nil {
			return err
		}
	}
	return nil
}

// parseShards counts before it decodes, so that millions of tiny entries take no memory.
func parseShards(list json.RawMessage) Contents {
	entries := firstEntries(list, MaxShards+1)
	if len(entries) > MaxShards {
		return refuse(lineage.ArtifactManifestUnsupported, "the manifest has more than %d shards", MaxShards)
	}
	if len(entries) == 0 {
		return refuse(lineage.ArtifactManifestInvalid, "the manifest lists no shards")
	}
	shards := make([]Shard, len(entries))
	for i, entry := range entries {
		var err error
		if shards[i], err = parseShard(entry); err != nil {
			outcome := lineage.ArtifactManifestInvalid
			if errors.Is(err, arweave.ErrAlias) {
				outcome = lineage.ArtifactNoncanonicalID
			}
			return refuse(outcome, "%s: %s", shards[i].Name(i, len(shards)), err)
		}
	}
	return Contents{Shards: shards}
}

// firstEntries splits the start of a valid JSON array. Any other value has no entries.
func firstEntries(list json.RawMessage, limit int) (entries []json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(list))
	if start, err := decoder.Token(); err != nil || start != json.Delim('[') {
		return nil
	}
	for len(entries) < limit && decoder.More() {
		var entry json.RawMessage
		if err := decoder.Decode(&entry); err != nil {
			return nil
		}
		entries = append(entries, entry)
	}
	return entries
}

var errShardTypes = errors.New("it must be an object with text for path, arweaveTxId and sha256, and a whole number for size")

// parseShard returns what it could read even when it fails, so that the shard can be named.
func parseShard(entry json.RawMessage) (Shard, error) {
	shard := Shard{Size: -1}
	var digest string
	// Some tools write 1024 as 1024.0. A float is exact up to 8 PiB.
	var size *float64
	targets := map[string]any{"path": &shard.Path, "arweaveTxId": &shard.ArweaveTxID, "sha256": &digest, "size": &size}
	if err := decodeObject(entry, targets); err != nil {
		return shard, errShardTypes
	}
	if size != nil && !isWhole(*size) {
		return shard, errShardTypes
	}
	var ok bool
	if shard.DataSHA256, ok = parseDigest(digest); !ok {
		return shard, errors.New("its sha256 must be 64 hex digits")
	}
	if size != nil {
		if *size < 0 {
			return shard, errors.New("its size is negative")
		}
		shard.Size = int64(*size)
	}
	return shard, arweave.CheckID(shard.ArweaveTxID)
}

func isWhole(number float64) bool { return number == math.Trunc(number) && number < math.MaxInt64 }

// parseDigest also takes a digest without 0x, as sha256sum prints it.
func parseDigest(text string) (digest common.Hash, ok bool) {
	err := digest.UnmarshalText([]byte("0x" + strings.TrimPrefix(text, "0x")))
	return digest, err == nil
}

// merkleRoot is RFC 6962's tree hash over the digests of one or more shards.
func merkleRoot(shards []Shard) common.Hash {
	if len(shards) == 1 {
		return sha256.Sum256(slices.Concat([]byte{0}, shards[0].DataSHA256[:]))
	}
	split := 1 << (bits.Len(uint(len(shards)-1)) - 1)
	left, right := merkleRoot(shards[:split]), merkleRoot(shards[split:])
	return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
}
