package gateway

import (
	"bytes"
	"io"
	"net/http"
	"testing"
)

func fetch(t *testing.T, g *Gateway, path string) (int, []byte) {
	t.Helper()
	response, err := http.Get(g.URL() + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, body
}

func started(t *testing.T, g *Gateway) *Gateway {
	t.Helper()
	if err := g.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func TestSameUploadGetsSameID(t *testing.T) {
	data := []byte("tides")
	for signer := range wallets {
		if a, b := New().PutItem(signer, data), New().PutItem(signer, data); a != b {
			t.Errorf("signer %d gave %s, then %s", signer, a, b)
		}
	}
	if a, b := New().PutTransaction(data), New().PutTransaction(data); a != b || ID(data) != New().Put(data) {
		t.Error("ids differ between gateways")
	}
}

func TestMirrorSharesUploadsButNotFaults(t *testing.T) {
	g := started(t, New())
	mirror, id := started(t, g.Mirror()), g.Put([]byte("tides"))
	g.Hide(id)
	hidden, _ := fetch(t, g, "/raw/"+id)
	_, mirrored := fetch(t, mirror, "/raw/"+id)
	g.Reveal(id)
	_, revealed := fetch(t, g, "/raw/"+id)
	if hidden != http.StatusNotFound || string(mirrored) != "tides" || string(revealed) != "tides" {
		t.Errorf("got %d, %q and %q", hidden, mirrored, revealed)
	}
	if g.Downloads(id) != 2 || mirror.Requests(All) != 1 {
		t.Errorf("got %d downloads, and %d requests to the mirror", g.Downloads(id), mirror.Requests(All))
	}
}

func TestOnlyRawServesAPathManifestItself(t *testing.T) {
	g := started(t, New())
	id, manifest := g.PutPathManifest([]byte("index"))
	_, raw := fetch(t, g, "/raw/"+id)
	if _, resolved := fetch(t, g, "/"+id); !bytes.Equal(raw, manifest) || string(resolved) != "index" {
		t.Errorf("got %q and %q", raw, resolved)
	}
}

func TestNodeRoutesKnowNoItems(t *testing.T) {
	g := started(t, New())
	id := g.Put([]byte("tides"))
	for _, path := range []string{"/tx/" + id, "/tx/" + id + "/status"} {
		if status, _ := fetch(t, g, path); status != http.StatusNotFound {
			t.Errorf("%s: got %d", path, status)
		}
	}
}
