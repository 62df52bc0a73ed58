package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/proof"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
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
func ExportProof(ctx context.Context, config Config, ledger *store.Ledger, id lineage.Uint256) (*proof.File, error) {
	exporter, done := config.exporter()
	defer done()
	return exporter.Export(ctx, ledger, id)
}

// CheckProof adds to the checker's trust what a node says, if there is one, and what the file at artifact hashes to, if that is not "".
func CheckProof(ctx context.Context, config Config, file *proof.File, trust proof.Trust, artifact string) (proof.Report, error) {
	if len(config.RPC.URLs) > 0 {
		node, err := config.dial(ctx)
		if err == nil {
			defer node.Close()
			err = trust.Ask(ctx, node, file)
		}
		// A hash is enough for the payment. For an artifact, the node may be all that anchors the digest.
		dispensable := trust.PaymentBlock != nil && (artifact == "" || trust.SubmissionBlock != nil)
		if err != nil && (!dispensable || errors.Is(err, chain.ErrOtherChain) || ctx.Err() != nil) {
			return proof.Report{}, err
		} else if err != nil {
			config.Logger.Warn("the node could not be asked, so only the hashes that were given count", "error", err)
		}
	}
	if artifact != "" {
		if file.Dataset.DataSHA256 == nil {
			return proof.Report{}, errors.New("the proof names no digest to hash --artifact against: ask for one that has the submission")
		}
		evidence, err := verifier.CheckLocal(ctx, artifact, *file.Dataset.DataSHA256, "")
		if err != nil {
			return proof.Report{}, fmt.Errorf("--artifact: %w", err)
		}
		// A missing shard, or a manifest that we cannot read, is not evidence against the file.
		if evidence.Outcome == lineage.ArtifactInconclusive || evidence.Outcome == lineage.ArtifactManifestUnsupported {
			return proof.Report{}, fmt.Errorf("--artifact could not be checked: %s", evidence.Detail)
		}
		trust.Artifact = &evidence
	}
	return proof.Check(file, trust), nil
}
