package upgrade

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestTheReleasesFileIsCopiedToPostgresAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	r := loadReleased(t, "sound", world.SQLite)
	// The views' values have other types on PostgreSQL, so they are not compared.
	r.do(r.db.Close())
	r.db = nil
	file := r.env["ARCV_DB"]
	before := world.Must(os.ReadFile(file))(t)

	r.env["ARCV_DB"] = world.Postgres.Location(t)
	r.cli("migrate", "--from-sqlite", file).Want(0)
	beside := world.Must(os.ReadDir(filepath.Dir(file)))(t)
	if len(beside) != 1 || !bytes.Equal(world.Must(os.ReadFile(file))(t), before) {
		t.Errorf("the source has changed, or has more beside it: %v", beside)
	}
	r.wantAllThatWasShown()

	r.startChain()
	r.startGateway()
	r.cli("sync").Want(3)
	if got, want := r.deliver(), strings.Split(r.section("webhooks"), "\n"); !slices.Equal(got, want) {
		t.Fatalf("got %q, and the release had %q waiting", summarize(t, got), summarize(t, want))
	}
}
