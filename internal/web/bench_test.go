package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// BenchmarkPages shows whether a page costs more as the ledger grows.
func BenchmarkPages(b *testing.B) {
	const perBlock = 250
	w := world.NewArc(b, world.SQLite, genchain.Config{})
	var id uint64
	for _, size := range []uint64{500, 25_000} {
		for id < size {
			var transactions []genchain.Tx
			for range perBlock {
				id++
				transactions = append(transactions, w.Submission(fmt.Sprint("file ", id)), genchain.Pay{Dataset: id})
			}
			w.Mine(transactions...)
		}
		w.Sync()
		r := newReader(b, w.Indexer)
		for name, path := range map[string]string{
			"overview": "/", "datasets": "/datasets", "dataset": "/datasets/7", "bounties": "/bounties",
			"money":       "/money",
			"contributor": "/contributors/" + w.Contributor.Hex(), "two-filters": "/bounties/1?status=disputed",
		} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					if reply := r.get(path); reply.Code != http.StatusOK {
						b.Fatalf("%s gave %d", path, reply.Code)
					}
				}
			})
		}
	}
}
