//go:build publicdata

package arweave

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func publicFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(os.Getenv("ARCV_TEST_DATA"), "arweave", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealTransactionProvesItsData(t *testing.T) {
	const id = "----LT69qUmuIeC4qb0MZHlxVp7UxLu_14rEkA_9n6w"
	header, data := publicFile(t, "l1_header.json"), publicFile(t, "l1_data.bin")
	routes := http.NewServeMux()
	routes.HandleFunc("/tx/"+id, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(header) })
	routes.HandleFunc("/raw/"+id, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	c := inProcess(t, Config{}, routes)
	got := wantOutcome(t, c, id, []byte("other"), lineage.ArtifactMismatchProven).Evidence
	if got.Served.Hex() != "0x98b70d8eab1880d01e0d64022215c04c3916b50efbdfdac9d806d7dd6e944e3a" {
		t.Errorf("served digest is %s", got.Served)
	}
	data[1000]++
	wantOutcome(t, c, id, []byte("other"), lineage.ArtifactMismatchUnproven)
}

func TestRealDataRootWithAnEmptyLastLeaf(t *testing.T) {
	root := base64.RawURLEncoding.EncodeToString(summary(publicFile(t, "merkle_1mib.bin")).DataRoot)
	if root != "o1tTTjbC7hIZN6KbUUYjlkQoDl2k8VXNuBDcGIs52Hc" {
		t.Errorf("got %s", root)
	}
}

func TestRealItemsProveTheirPayloads(t *testing.T) {
	for _, tc := range []struct {
		file, id             string
		offset, header, size int64
	}{
		{"item_1024.bin", "3JvGjn2qvLFyQC1Rfkf34EwSRHnK-DV_70FHfK0EytE", 0, 1085, 1024},
		{"item_empty.bin", "KPsBRvJ-sTZtoINg1LbwYiT0DWSJR_jnUpyhN9yG57g", 0, 1085, 0},
		{"ans104_bundle.bin", "o3SqlL0lJaX2qImNQPLwutUO5KZPFoZAK9R9wBvmsOQ", 160, 1309, 160},
		{"ans104_bundle.bin", "l46BnqlXmMou44StMSCmkNa62z-8iuj0TAvzBU6o_0g", 1629, 1137, 652},
	} {
		data := publicFile(t, tc.file)
		if tc.offset > 0 {
			index := bytes.NewReader(data)
			count, _ := readNumber(index)
			if got := findInIndex(index, count, tc.id); got != tc.offset {
				t.Errorf("%s: found at %d, want %d", tc.id, got, tc.offset)
			}
		}
		it, err := parseItem(tc.id, data[tc.offset:])
		if err != nil {
			t.Fatalf("%s: %v", tc.id, err)
		}
		signed := data[tc.offset+tc.header:][:tc.size]
		if !it.binds(summary(signed)) || it.binds(summary(append(signed, 0))) {
			t.Errorf("%s: the signature does not cover exactly its payload", tc.id)
		}
	}
}
