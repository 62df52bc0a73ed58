package app

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func newExporter(node proof.Node) *proof.Exporter {
	exporter := proof.NewExporter(node)
	exporter.Advise = advice.Add
	return exporter
}

// Exporter dials the node, if one is given, when a proof first needs it, and again until that succeeds.
// Call done when it is no longer needed.
func (c *Config) Exporter() (exporter *proof.Exporter, done func()) {
	if len(c.RPC.URLs) == 0 {
		return newExporter(nil), func() {}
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
	return newExporter(node), func() {
		if client := <-held; client != nil {
			client.Close()
		}
	}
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
