package web_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestACommandFitsAPhoneAndIsCopiedAsOneLine(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Pay(w.SubmitArtifact(w.Upload(fmt.Sprintf("%x  tides.csv\n", sha256.Sum256([]byte("tides"))))))
	w.Sync()
	b := newBrowser(t, w.Start("serve").URL())
	for _, path := range []string{"/findings", "/datasets/1", "/findings/1"} {
		b.wantFit(path)
	}
	b.want(`[...document.querySelectorAll("#answer code")].at(-1).innerText`, fmt.Sprintf(
		"arcv-indexer acknowledge 1 --waive --reason 'the listed files were checked by hand' --chain-id 31337 --registry %#x --db %s",
		w.Registry.Address, w.Env["ARCV_DB"]))
}
