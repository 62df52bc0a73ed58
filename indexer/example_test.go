package indexer_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// This follows a registry into a SQLite ledger. A paid dataset is "verifying" until a verifier has published its evidence.
func Example() {
	// A generated chain stands in for a node. Five datasets are submitted, and four of them paid.
	generated := genchain.New(genchain.Config{})
	genchain.NewWorkload(generated, genchain.Shape{}).MineBusy()
	node := httptest.NewServer(generated)
	defer node.Close()

	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer os.RemoveAll(dir)

	datasets, err := follow(context.Background(), node.URL, generated.Registry(), filepath.Join(dir, "arcv.db"))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, dataset := range datasets {
		fmt.Println(dataset.DatasetID, dataset.Status)
	}
	// Output:
	// 1 verifying
	// 2 verifying
	// 3 verifying
	// 4 verifying
	// 5 pending
}

func follow(ctx context.Context, rpcURL string, address common.Address, database string) ([]lineage.Dataset, error) {
	client, err := chain.Dial(ctx, chain.Config{URLs: []string{rpcURL}})
	if err != nil {
		return nil, err
	}
	defer client.Close()

	store, err := ledger.Open(ctx, ledger.Config{Location: database, Access: ledger.Migrate})
	if err != nil {
		return nil, err
	}
	defer store.Close()

	// The empty spec is the reference ABI.
	contract, err := bindings.Fit(bindings.Spec{})
	if err != nil {
		return nil, err
	}
	ix, err := indexer.Open(ctx, store, chain.Registry{Client: client, Address: address, Contract: contract}, indexer.Options{})
	if err != nil {
		return nil, err
	}

	// CatchUp returns at the head. Follow would stay there.
	if _, err := ix.CatchUp(ctx); err != nil {
		return nil, err
	}
	return ledger.Get(ctx, ix.Ledger, func(s *ledger.Snapshot) ([]lineage.Dataset, error) {
		return s.Datasets(ledger.DatasetQuery{Limit: 100})
	})
}
