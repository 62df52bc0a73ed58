package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// exporter dials the node, if one is given, when a proof first needs it, and again until that succeeds.
// Call done when it is no longer needed.
func (c *Config) exporter() (exporter *proof.Exporter, done func()) {
	if len(c.RPC.URLs) == 0 {
		return proof.NewExporter(nil), func() {}
	}
	// Whoever takes the client out, nil until it is dialled, has the turn to dial.
	held := make(chan *chain.Client, 1)
	held <- nil
	node := func(ctx context.Context) (client *chain.Client, err error) {
		select {
		case client = <-held:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if client == nil {
			client, err = c.dial(ctx)
		}
		held <- client
		return client, err
	}
	return proof.NewExporter(node), func() {
		if client := <-held; client != nil {
			client.Close()
		}
	}
}

// ExportProof gathers a paid dataset's evidence from the ledger and, if there is one, a node.
func ExportProof(ctx context.Context, config Config, ledger *ledger.Ledger, id lineage.Uint256) (*proof.File, error) {
	exporter, done := config.exporter()
	defer done()
	return exporter.Export(ctx, ledger, id)
}
