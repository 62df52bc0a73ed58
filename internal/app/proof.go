package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// ExportProof takes a dataset's proof from the ledger. It dials a node, if one is given, only for a receipt that the ledger lacks.
func (c *Config) ExportProof(ctx context.Context, l *ledger.Ledger, id lineage.Uint256) (*proof.File, error) {
	exporter := proof.Exporter{Advise: advice.Add}
	if len(c.RPC.URLs) > 0 {
		exporter.Dial = c.dial
	}
	return exporter.Export(ctx, l, id)
}

// DialNodes connects to the endpoints that a proof is checked against. The caller closes their Client.
func (c *Config) DialNodes(ctx context.Context) (*proof.Nodes, error) {
	if err := c.CheckQuorum(); err != nil {
		return nil, err
	}
	client, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	nodes := &proof.Nodes{
		Client: client, Voters: indexer.Voters{Client: client, Quorum: c.Quorum}, Finality: c.Finality,
		Logger: c.Logger, Advise: advice.Add,
	}
	if c.FromBlock != nil {
		nodes.FromBlock = *c.FromBlock
	}
	return nodes, nil
}
