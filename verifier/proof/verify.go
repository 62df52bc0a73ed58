package proof

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// Sources are what a checker brings to a proof file. Each may be left out, and then proves nothing.
type Sources struct {
	// Trust holds what the checker knows beforehand, such as the registry's address or a block's hash.
	Trust Trust
	Nodes *Nodes
	// LocalCopy is the path of an artifact to hash. A manifest's shards lie beside it.
	LocalCopy string
	// Gateways fetch the artifact.
	Gateways *verifier.Artifacts
	// ListsArePlain takes a list of files in another format for a plain file.
	ListsArePlain bool
	// Mapping adds formats of manifest to the built-in ones.
	Mapping lineage.Mapping
}

// LocalCopyError means that the local copy could not be read.
type LocalCopyError struct{ Err error }

func (e *LocalCopyError) Error() string { return "read the local copy: " + e.Err.Error() }
func (e *LocalCopyError) Unwrap() error { return e.Err }

// Verify gathers what the nodes, the gateways and a local copy show, and holds the file to it.
// A file that is wrong gives a report, and no error.
func Verify(ctx context.Context, file *File, sources Sources) (Report, error) {
	trust := sources.Trust
	if sources.Nodes != nil {
		if err := sources.Nodes.ask(ctx, file, &trust); err != nil {
			return Report{}, err
		}
	}
	report := Check(file, trust)
	hasCopy, hasGateways := sources.LocalCopy != "", sources.Gateways != nil
	// A file that has failed is not worth a download.
	if report.Verdict == Failed || (!hasCopy && !hasGateways) {
		return report, nil
	}

	d := &file.Dataset
	if d.DataSHA256 == nil || (hasGateways && d.ArweaveTxID == nil) {
		return Report{}, errors.New("the proof does not name the artifact, so it cannot be checked: " +
			"ask for a proof that has the submission")
	}
	rules := lineage.Rules{ListsArePlain: sources.ListsArePlain, Mapping: sources.Mapping}
	if hasCopy {
		evidence, err := verifier.CheckLocal(ctx, sources.LocalCopy, *d.DataSHA256, "", rules.Mapping)
		if err != nil {
			return Report{}, &LocalCopyError{err}
		}
		trust.Artifact = evidence.Under(rules)
	}
	if hasGateways {
		artifact := lineage.Artifact{ArweaveTxID: *d.ArweaveTxID, DataSHA256: *d.DataSHA256}
		evidence, err := sources.Gateways.WithMapping(rules.Mapping).Check(ctx, artifact, nil)
		if err != nil {
			return Report{}, err
		}
		trust.Fetched = evidence.Under(rules)
	}
	return Check(file, trust), nil
}

// explain is an error's text for a report or a file, with the caller's next step if it has one.
func explain(err error, advise func(error) error) string {
	if advise != nil {
		err = advise(err)
	}
	return err.Error()
}
