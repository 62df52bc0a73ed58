package web_test

import (
	"math/big"
	"net/http"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestADatasetShowsEveryEventThatNamesItAsText(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Talkative})
	w.Submit("tides")
	world.Must(w.Registry.Transact(nil, "review", big.NewInt(1), "<script>alert(1)</script>\u202e", []uint8{7}))(t)
	world.Must(w.Registry.Transact(nil, "review", big.NewInt(2), "of another dataset", []uint8{}))(t)
	w.Sync()

	r := newReader(t, w.Indexer)
	r.want("/datasets/1", http.StatusOK, "DatasetSubmitted", "Reviewed", `verdict <script>alert(1)</script>\u202e`, `scores ["7"]`)
	r.wantNot("/datasets/1", "of another dataset")
	if source := r.get("/datasets/1").Body.String(); strings.Contains(source, "<script>alert") || strings.Contains(source, "\u202e") {
		t.Fatal("the page holds the verdict as markup")
	}
}
