// Package payable gathers the facts by which lineage.JudgePayable says whether a dataset may be paid. It writes nothing.
//
// A Checker answers the command, and downloads what the ledger lacks. A Queue answers the API's callers by the same
// steps, with no download and within a budget of RPC calls.
package payable

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// Pauses start short, for an upload that is about to appear, and grow, since confirmation takes most of an hour.
	firstPause, longestPause = 500 * time.Millisecond, 30 * time.Second
)

// Checker has what the question takes. Store and Ledger may be nil.
type Checker struct {
	Registry  chain.Registry
	Artifacts *verifier.Artifacts
	// Store may hold other deployments even if it has no Ledger of this one.
	Store  *ledger.Store
	Ledger *ledger.Ledger
	Rules  lineage.Rules
	Logger *slog.Logger
}

// Question is whether a dataset may be paid.
type Question struct {
	DatasetID lineage.Uint256
	// Sender is the validator from which the payment is simulated, if Simulate is set.
	Sender   common.Address
	Simulate bool
}

// NewQuestion takes nil for no simulation.
func NewQuestion(id lineage.Uint256, sender *common.Address) Question {
	if sender == nil {
		return Question{DatasetID: id}
	}
	return Question{DatasetID: id, Sender: *sender, Simulate: true}
}

// ErrNoSimulation means that the contract's ABI cannot express the payment.
var ErrNoSimulation = errors.New("the payment cannot be simulated")

// Result is a lineage.Payability with its question, as the command and the API give it.
type Result struct {
	ChainID   uint64                `json:"chain_id"`
	Registry  common.Address        `json:"registry"`
	DatasetID lineage.Uint256       `json:"dataset_id"`
	Answer    lineage.Answer        `json:"answer"`
	Reason    lineage.PayableReason `json:"reason"`
	Detail    string                `json:"detail"`
	// State is the contract's record at Block. Both are nil if no node answered in time.
	Block *finality.BlockRef `json:"block"`
	State *lineage.Record    `json:"state"`
	// Artifact is nil if the answer did not depend on it.
	Artifact *lineage.ArtifactEvidence `json:"artifact"`
	// Waiver is set if the answer passes over an unsupported manifest, because a person has waived it.
	Waiver *lineage.Waiver `json:"waiver,omitempty"`
	// Ledger reports whether there was one to search for lineage conflicts.
	Ledger bool `json:"ledger"`
	// Simulated reports whether the contract was run. Revert then names its error, or is nil if it would pay.
	Simulated bool    `json:"simulated"`
	Revert    *string `json:"revert"`
}

// Check answers from the newest contract state and the artifact that it names. With wait it asks
// until the answer is yes or no. If ctx's deadline passes first, the answer is Unknown.
func (c *Checker) Check(ctx context.Context, asked Question, wait bool) (Result, error) {
	q, err := c.newQuestion(asked)
	if err != nil {
		return Result{}, err
	}
	state := contractstate.NewReader(c.Registry, c.Ledger)
	last := q.unknown(lineage.PayableTimeout, "the checks did not end in time")
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	for {
		result, err := q.ask(ctx, state)
		switch {
		case err == nil && (result.Answer != lineage.Unknown || !wait):
			return result, nil
		case err == nil:
			if result.Reason != last.Reason {
				c.Logger.Info("waiting", "reason", result.Reason, "detail", result.Detail)
			}
			last = result
		case ctx.Err() != nil:
		case !wait || indexer.Fatal(err):
			return Result{}, err
		default:
			c.Logger.Warn("could not ask; trying again", "error", err)
		}
		select {
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return last, nil
			}
			return Result{}, ctx.Err()
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// ask turns to the gateways at most once for an artifact. It then reads state again, since a download may take hours.
func (q *question) ask(ctx context.Context, state *contractstate.Reader) (Result, error) {
	for askedGateways := false; ; askedGateways = true {
		artifact := q.artifact
		if err := q.judge(ctx, state, []*question{q}); err != nil {
			return Result{}, err
		}
		askedForThisArtifact := askedGateways && q.artifact == artifact
		if q.err != nil || !q.awaitsArtifact || askedForThisArtifact {
			return q.result, q.err
		}
		if err := q.askGateways(ctx, q.facts.Evidence(q.Rules)); err != nil {
			return Result{}, err
		}
	}
}

func (q *question) askGateways(ctx context.Context, prior *lineage.ArtifactEvidence) error {
	if (lineage.ArtifactTask{Prior: prior}).OnlyAwaitsArchive() {
		q.fetched = new(*prior)
		q.fetched.SetConfirmation(q.Artifacts.Confirmation(ctx, q.artifact.ArweaveTxID))
		return ctx.Err()
	}
	evidence, err := q.Artifacts.Check(ctx, q.artifact, q.shards)
	if err != nil {
		return err
	}
	evidence.Time = time.Now().UTC().Truncate(time.Second)
	q.fetched = &evidence
	return nil
}

// shardMemory keeps a manifest's progress while we wait.
type shardMemory map[int]lineage.ShardEvidence

func (m shardMemory) Verified(context.Context) ([]lineage.ShardEvidence, error) {
	return slices.Collect(maps.Values(m)), nil
}

func (m shardMemory) Record(_ context.Context, shards []lineage.ShardEvidence) error {
	for _, shard := range shards {
		m[shard.Index] = shard
	}
	return nil
}
