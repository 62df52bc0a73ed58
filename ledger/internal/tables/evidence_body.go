package tables

import (
	"bytes"
	"encoding/json"

	"github.com/fxamacker/cbor/v2"
)

// Evidence is stored as CBOR, which is a third of the size of its JSON. The numbers in its types' cbor tags are
// therefore part of the ledger's format, and so are the names in their json tags, which are the keys where there is no cbor tag.
// These options are valid, so neither call fails.
var (
	evidenceEncoder, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	// An Arweave id is whatever bytes the contract holds.
	evidenceDecoder, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

func encodeEvidence(evidence any) []byte {
	body, err := evidenceEncoder.Marshal(evidence)
	if err != nil {
		panic(err) // Our own types all marshal.
	}
	return body
}

func decodeEvidence(body []byte, evidence any) error {
	// Format 1 stored JSON. No CBOR map begins with this byte.
	if bytes.HasPrefix(body, []byte("{")) {
		return json.Unmarshal(body, evidence)
	}
	return evidenceDecoder.Unmarshal(body, evidence)
}
