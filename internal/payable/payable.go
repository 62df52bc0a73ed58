// Package payable gathers the facts by which lineage.JudgePayable says whether a dataset may be paid. It writes nothing.
package payable

import (
	"cmp"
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
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// Pauses start short, for an upload that is about to appear, and grow, since confirmation takes most of an hour.
	firstPause, longestPause = 500 * time.Millisecond, 30 * time.Second
	// maxSimilar bounds the datasets that are read as possible duplicates. One is enough for a no.
	maxSimilar = 8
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
	// Simulation is nil unless the contract itself is to be run.
	Simulation *Simulation
}

// Simulation is the transaction that would pay the dataset.
type Simulation struct {
	Sender   common.Address
	Calldata []byte
}

// Result is a lineage.Payability with its question, as the command prints it.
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
func (c *Checker) Check(ctx context.Context, id lineage.Uint256, wait bool) (Result, error) {
	q := &question{Checker: c, id: id, state: contractstate.NewReader(c.Registry, c.Ledger)}
	last := q.unknown(lineage.PayableTimeout, "the checks did not end in time")
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause}
	for {
		result, err := q.ask(ctx)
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

// question is one dataset's, and remembers its downloads from one asking to the next.
type question struct {
	*Checker
	id    lineage.Uint256
	state *contractstate.Reader

	// fetched and shards are of artifact, which a reorg may replace.
	artifact lineage.Artifact
	fetched  *lineage.ArtifactEvidence
	shards   shardMemory
}

func (q *question) result(judged lineage.Payability) Result {
	return Result{
		ChainID: q.Registry.Client.Identity().ChainID, Registry: q.Registry.Address, DatasetID: q.id, Ledger: q.Ledger != nil,
		Answer: judged.Answer, Reason: judged.Reason, Detail: judged.Detail, Artifact: judged.Artifact, Waiver: judged.Waiver,
	}
}

func (q *question) unknown(reason lineage.PayableReason, detail string) Result {
	return q.result(lineage.Payability{Answer: lineage.Unknown, Reason: reason, Detail: detail})
}

// ask turns to the gateways at most once for an artifact. It then reads state again, since a download may take hours.
func (q *question) ask(ctx context.Context) (Result, error) {
	for askedGateways := false; ; askedGateways = true {
		record, head, err := q.state.Record(ctx, q.id)
		if errors.Is(err, indexer.ErrEndpointsDisagree) {
			return q.unknown(lineage.PayableEndpointsDisagree, advice.Add(err).Error()), nil
		} else if err != nil {
			return Result{}, err
		}
		facts := lineage.PayableFacts{Record: record, Block: head.Number}
		if record.Status == lineage.RecordPending {
			if record.Artifact() != q.artifact {
				q.artifact, q.fetched, q.shards = record.Artifact(), nil, shardMemory{}
				askedGateways = false
			}
			facts.Fetched = q.fetched
			if err := q.addFacts(ctx, &facts); err != nil {
				return Result{}, err
			}
		}

		judged := lineage.JudgePayable(&facts, q.Rules)
		if !judged.AwaitsArtifact || askedGateways {
			result := q.result(judged)
			result.State, result.Block = &record, &head
			result.Simulated, result.Revert = q.Simulation != nil && record.Status == lineage.RecordPending, facts.Revert
			return result, nil
		}
		if err := q.askGateways(ctx, facts.Evidence(q.Rules)); err != nil {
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

// addFacts adds what a pending record is judged by, other than its artifact.
func (q *question) addFacts(ctx context.Context, facts *lineage.PayableFacts) error {
	similar, err := q.readLedger(ctx, facts)
	if err != nil {
		return err
	}
	bounty := facts.Record.BountyID
	query := chain.StateQuery{Datasets: similar, Bounties: []lineage.Uint256{bounty}, Balance: true}
	state, err := q.Registry.LatestFrom(ctx, facts.Block, query)
	if err != nil {
		return err
	}
	facts.Balance = state.Balance
	facts.Reward = cmp.Or(state.Bounties[bounty].Reward, facts.Reward)
	for _, id := range similar {
		facts.Similar = append(facts.Similar, lineage.SimilarDataset{ID: id, Record: state.Datasets[id]})
	}
	facts.Revert, err = q.simulate(ctx)
	return err
}

// simulate names the error with which the contract would refuse the payment. It is nil if it would pay, or is not to be run.
func (q *question) simulate(ctx context.Context) (revert *string, err error) {
	if q.Simulation == nil {
		return nil, nil
	}
	result, err := q.Registry.Client.Simulate(ctx, q.Simulation.Sender, q.Registry.Address, q.Simulation.Calldata)
	if err != nil || !result.Reverted {
		return nil, err
	}
	return new(q.Registry.Contract.RevertName(result.Data)), nil
}

// readLedger adds what the ledger holds of the dataset and its bounty, and lists its possible duplicates.
func (q *question) readLedger(ctx context.Context, facts *lineage.PayableFacts) (similar []lineage.Uint256, err error) {
	if q.Store != nil {
		chainID := q.Registry.Client.Identity().ChainID
		if facts.Elsewhere, err = q.Store.ListedElsewhere(ctx, chainID, q.Registry.Address, q.artifact); err != nil {
			return nil, err
		}
	}
	if q.Ledger == nil {
		return nil, nil
	}
	err = q.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		if similar, err = q.similarDatasets(s); err != nil {
			return err
		}
		if facts.Reward, err = createdReward(s, facts.Record.BountyID); err != nil {
			return err
		}
		if facts.Decision, err = s.Decision(q.id); errors.Is(err, ledger.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		facts.History, err = s.History(q.id)
		return err
	})
	return similar, err
}

// createdReward is nil if the bounty's creation was not seen, or names no reward.
func createdReward(s *ledger.Snapshot, bounty lineage.Uint256) (*lineage.Uint256, error) {
	creations, err := s.Bounties([]lineage.Uint256{bounty})
	if creation := creations[bounty]; creation != nil && !creation.Amount.IsZero() {
		return &creation.Amount, err
	}
	return nil, err
}

// similarDatasets lists the ledger's other datasets with this digest or Arweave id.
func (q *question) similarDatasets(s *ledger.Snapshot) (ids []lineage.Uint256, err error) {
	for _, term := range []string{q.artifact.DataSHA256.Hex(), q.artifact.ArweaveTxID} {
		datasets, err := s.Datasets(ledger.DatasetQuery{Search: term, Limit: maxSimilar})
		if err != nil {
			return nil, err
		}
		for i := range datasets {
			if id := datasets[i].DatasetID; id != q.id && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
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
