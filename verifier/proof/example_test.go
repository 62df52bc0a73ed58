package proof_test

import (
	"context"
	"encoding/json"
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
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// This holds a proof file to a node, and then to none.
func ExampleVerify() {
	// A generated chain stands in for a node.
	generated := genchain.New(genchain.Config{})
	genchain.NewWorkload(generated, genchain.Shape{}).MineBusy()
	node := httptest.NewServer(generated)
	defer node.Close()

	ctx, registry := context.Background(), generated.Registry()
	config := chain.Config{URLs: []string{node.URL}}
	client := must(chain.Dial(ctx, config))
	defer client.Close()

	file := must(proof.Parse(someoneElsesProof(ctx, config, registry)))
	report := must(proof.Verify(ctx, file, proof.Sources{
		Trust: proof.Trust{Registry: &registry},
		Nodes: &proof.Nodes{Client: client, Voters: indexer.Voters{Client: client}},
	}))
	fmt.Println("with a node:", report.Verdict)

	fmt.Println("with nothing:", proof.Check(file, proof.Trust{}).Verdict)

	file.Dataset.Amount = new(lineage.NewUint256(1))
	fmt.Println("with another amount:", proof.Check(file, proof.Trust{}).Verdict)
	// Output:
	// with a node: proved
	// with nothing: unanchored
	// with another amount: failed
}

// someoneElsesProof indexes the registry, and exports the proof of its first dataset.
func someoneElsesProof(ctx context.Context, node chain.Config, address common.Address) []byte {
	client := must(chain.Dial(ctx, node))
	defer client.Close()
	dir := must(os.MkdirTemp("", "ledger"))
	defer os.RemoveAll(dir)
	store := must(ledger.Open(ctx, ledger.Config{Location: filepath.Join(dir, "arcv.db"), Access: ledger.Migrate}))
	defer store.Close()

	registry := chain.Registry{Client: client, Address: address, Contract: must(bindings.Fit(bindings.Spec{}))}
	ix := must(indexer.Open(ctx, store, registry, indexer.Options{}))
	must(ix.CatchUp(ctx))
	// The paying blocks have not been verified, so the exporter fetches the receipts.
	exporter := proof.Exporter{Dial: func(ctx context.Context) (*chain.Client, error) { return chain.Dial(ctx, node) }}
	file := must(exporter.Export(ctx, ix.Ledger, lineage.NewUint256(1)))
	return must(json.Marshal(file))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
