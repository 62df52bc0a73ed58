package arweave

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	local "github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var signers = []local.Signer{local.RSA, local.Ed25519, local.Ethereum, local.Solana}

func summary(data []byte) *payload {
	h := newPayloadHasher(int64(len(data)))
	for piece := range slices.Chunk(data, 100_003) {
		_, _ = h.Write(piece)
	}
	return h.sum()
}

func get(g http.Handler, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	g.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

// signedItem returns an item's id, and its header followed by its payload.
func signedItem(signer local.Signer, data []byte) (string, []byte) {
	g := local.New()
	id := g.PutItem(signer, data, local.Tag{Name: "App", Value: "tides"})
	at := placeFrom(get(g, "/raw/"+id).Header())
	return id, get(g, "/raw/"+at.Root).Body.Bytes()[at.Offset:]
}

func TestMismatchIsProvenOnlyForSignedBytes(t *testing.T) {
	g := local.New()
	uploads := map[string][]byte{}
	for _, data := range [][]byte{noise(100), noise(bufferSize), noise(bufferSize + 1)} {
		uploads[g.PutNested(data)] = data
		for _, signer := range signers {
			uploads[g.PutItem(signer, data)] = data
		}
	}
	sizes := []int{1, maxChunk - 1, maxChunk, maxChunk + 1, maxChunk + minChunk - 1, maxChunk + minChunk, 5*maxChunk + 7, 6 * maxChunk}
	for _, size := range sizes {
		uploads[g.PutTransaction(noise(size), local.Tag{Name: "App", Value: "tides"})] = noise(size)
	}
	c := inProcess(t, Config{}, g)
	for _, fault := range []local.Fault{{}, {NoOffsets: true}, {NoOffsets: true, IgnoreRange: true}} {
		g.SetFault(local.All, fault)
		for id, data := range uploads {
			g.Heal(id)
			got := wantOutcome(t, c, id, []byte("committed"), lineage.ArtifactMismatchProven).Evidence
			if *got.Served != sha256.Sum256(data) {
				t.Errorf("served digest is %s", got.Served)
			}
			forged := bytes.Clone(data)
			forged[len(forged)-1]++
			g.SetFault(id, local.Fault{Body: forged})
			wantOutcome(t, c, id, data, lineage.ArtifactMismatchUnproven)
		}
	}
}

func TestProofTakesBytesAndHeaderFromDifferentGateways(t *testing.T) {
	first := local.New()
	id := first.PutTransaction(noise(100))
	first.SetFault(id, local.Fault{Body: []byte("wrong")})
	onlyData := http.NewServeMux()
	onlyData.Handle("/raw/", first.Mirror())
	got := wantOutcome(t, inProcess(t, Config{}, first, onlyData), id, noise(1), lineage.ArtifactMismatchProven).Evidence
	if !slices.Equal(got.Gateways, []string{"https://b.test"}) {
		t.Errorf("gateways are %v", got.Gateways)
	}
}

func TestAnotherUploadsValidSignatureProvesNothing(t *testing.T) {
	g, data := local.New(), noise(100)
	for id, other := range map[string]string{g.Put(data): g.Put(noise(50)), g.PutTransaction(data): g.PutTransaction(noise(50))} {
		c := inProcess(t, Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = string(bytes.ReplaceAll([]byte(r.URL.Path), []byte(id), []byte(other)))
			g.ServeHTTP(w, r)
		}))
		wantOutcome(t, c, id, data, lineage.ArtifactMismatchUnproven)
	}
}

func TestEverySignedFieldOfATransactionCounts(t *testing.T) {
	g := local.New()
	id := g.PutTransaction(noise(100))
	for field, value := range map[string]any{
		"format": 1, "owner": "AQAB", "target": "AAAA", "quantity": "1", "reward": "1", "last_tx": "", "denomination": "1",
		"tags": []map[string]string{{"name": "AA"}}, "data_size": "99", "data_root": id, "signature": "AAAA",
	} {
		var header map[string]any
		if err := json.Unmarshal(get(g, "/tx/"+id).Body.Bytes(), &header); err != nil {
			t.Fatal(err)
		}
		header[field] = value
		text, _ := json.Marshal(header)
		if _, err := parseTransaction(id, text); err == nil {
			t.Errorf("a header with another %s was accepted", field)
		}
	}
}

func TestOlderOffsetHeaders(t *testing.T) {
	header, root := http.Header{}, local.ID(nil)
	header.Set("X-AR-IO-Root-Transaction-Id", root)
	header.Set("X-AR-IO-Data-Item-Offset", "96")
	header.Set("X-AR-IO-Data-Item-Root-Parent-Offset", "1000")
	if got := placeFrom(header); got != (place{root, 1096}) {
		t.Errorf("got %v", got)
	}
	if header.Set("X-AR-IO-Root-Transaction-Id", "../info"); placeFrom(header) != (place{}) {
		t.Error("a root that is no id was accepted")
	}
}

// FuzzItem requires that no header makes a signature cover other bytes.
func FuzzItem(f *testing.F) {
	signed, other := summary([]byte("signed")), summary([]byte("other"))
	for _, signer := range signers {
		id, data := signedItem(signer, []byte("signed"))
		if it, err := parseItem(id, data); err != nil || !it.binds(signed) {
			f.Fatalf("signer %d: the seed does not verify: %v", signer, err)
		}
		f.Add(id, data)
	}
	f.Fuzz(func(t *testing.T, id string, data []byte) {
		if it, err := parseItem(id, data); err == nil && it.binds(other) {
			t.Error("the header binds bytes that were never signed")
		}
	})
}

// FuzzTransaction requires that every header accepted for an id says the same about its data.
func FuzzTransaction(f *testing.F) {
	g, data := local.New(), noise(100)
	id, signed := g.PutTransaction(data, local.Tag{Name: "App", Value: "tides"}), summary(data)
	f.Add(get(g, "/tx/"+id).Body.Bytes())
	f.Fuzz(func(t *testing.T, text []byte) {
		if tx, err := parseTransaction(id, text); err == nil && !tx.binds(signed) {
			t.Errorf("accepted %+v", tx)
		}
	})
}

func FuzzBundleIndex(f *testing.F) {
	g := local.New()
	g.Put(noise(1))
	id := g.Put(noise(2))
	f.Add(get(g, fmt.Sprint("/raw/", placeFrom(get(g, "/raw/"+id).Header()).Root)).Body.Bytes())
	f.Fuzz(func(t *testing.T, bundle []byte) {
		var r io.Reader = bytes.NewReader(bundle)
		count, _ := readNumber(r)
		if offset := findInIndex(r, count, id); offset != 0 && offset < 32+64*count {
			t.Errorf("offset %d lies inside an index of %d entries", offset, count)
		}
	})
}
