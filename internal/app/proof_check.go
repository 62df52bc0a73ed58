package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// ProofRequest is what a checker brings to a proof file, beside the nodes of its Config.
type ProofRequest struct {
	Trust proof.Trust
	// Artifact is the path of a copy to hash, or "".
	Artifact string
	// Fetch asks the Config's gateways for the artifact. Without it none is contacted.
	Fetch bool
	// SearchTime bounds the search of the nodes' logs.
	SearchTime time.Duration
}

// CheckProof gathers what the nodes, the gateways and a local copy show, and holds the file to it.
func CheckProof(ctx context.Context, config Config, file *proof.File, request ProofRequest) (proof.Report, error) {
	trust := request.Trust
	if len(config.RPC.URLs) > 0 {
		if err := askNodes(ctx, &config, file, &trust, request.SearchTime); err != nil {
			return proof.Report{}, err
		}
	}
	// A file that has failed is not worth a download.
	report := proof.Check(file, trust)
	if report.Verdict == proof.Failed || request.Artifact == "" && !request.Fetch {
		return report, nil
	}

	d := &file.Dataset
	if d.DataSHA256 == nil || request.Fetch && d.ArweaveTxID == nil {
		return proof.Report{}, errors.New("the proof does not name the artifact, so it cannot be checked: " +
			"ask for a proof that has the submission")
	}
	rules := lineage.Rules{ListsArePlain: config.ListsArePlain}
	if request.Artifact != "" {
		evidence, err := verifier.CheckLocal(ctx, request.Artifact, *d.DataSHA256, "")
		if err != nil {
			return proof.Report{}, fmt.Errorf("--artifact: %w", err)
		}
		trust.Artifact = evidence.Under(rules)
	}
	if request.Fetch {
		evidence, err := fetchArtifact(ctx, &config, lineage.Artifact{ArweaveTxID: *d.ArweaveTxID, DataSHA256: *d.DataSHA256})
		if err != nil {
			return proof.Report{}, err
		}
		trust.Fetched = evidence.Under(rules)
	}
	return proof.Check(file, trust), nil
}

func fetchArtifact(ctx context.Context, config *Config, artifact lineage.Artifact) (lineage.ArtifactEvidence, error) {
	gateways, err := arweave.New(config.Gateways)
	if err != nil {
		return lineage.ArtifactEvidence{}, WrongSettings(err)
	}
	defer gateways.Close()
	return verifier.NewArtifacts(gateways).Check(ctx, artifact, nil)
}
