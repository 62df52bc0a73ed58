package payable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/contractstate"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxSimilar bounds the datasets that are read as possible duplicates. One is enough for a no.
const maxSimilar = 8

// question is a Question that is being answered. It remembers its downloads from one asking to the next.
type question struct {
	*Checker
	Question
	calldata []byte

	// fetched and shards are of artifact, which a reorg may replace.
	artifact lineage.Artifact
	fetched  *lineage.ArtifactEvidence
	shards   shardMemory

	asking
}

// asking is what one reading of state shows of a question.
type asking struct {
	facts   lineage.PayableFacts
	block   finality.BlockRef
	similar []lineage.Uint256

	result         Result
	awaitsArtifact bool
	// err is a failure of this question alone.
	err error
}

func (c *Checker) newQuestion(asked Question) (*question, error) {
	q := &question{Checker: c, Question: asked}
	if asked.Simulate {
		var err error
		if q.calldata, err = c.Registry.Contract.PayCall(asked.DatasetID); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoSimulation, err)
		}
	}
	return q, nil
}

func (q *question) resultOf(judged lineage.Payability) Result {
	return Result{
		ChainID: q.Registry.Client.Identity().ChainID, Registry: q.Registry.Address, DatasetID: q.DatasetID, Ledger: q.Ledger != nil,
		Answer: judged.Answer, Reason: judged.Reason, Detail: judged.Detail, Artifact: judged.Artifact, Waiver: judged.Waiver,
	}
}

func (q *question) unknown(reason lineage.PayableReason, detail string) Result {
	return q.resultOf(lineage.Payability{Answer: lineage.Unknown, Reason: reason, Detail: detail})
}

// judge answers questions from the newest state, the ledger and what has been fetched. It asks no gateway.
// However many they are, they take one reading of state, or two if the ledger could not foresee what they need.
func (c *Checker) judge(ctx context.Context, state *contractstate.Reader, questions []*question) error {
	query, err := c.foresee(ctx, questions)
	if err != nil {
		return err
	}
	reading, err := state.Read(ctx, query)
	if errors.Is(err, indexer.ErrEndpointsDisagree) {
		for _, q := range questions {
			q.endpointsDisagree(err)
		}
		return nil
	} else if err != nil {
		return err
	}

	var pending []*question
	for _, q := range questions {
		record, block, err := reading.Record(q.DatasetID)
		q.asking = asking{facts: lineage.PayableFacts{Record: record, Block: block.Number}, block: block}
		switch {
		case err != nil:
			q.endpointsDisagree(err)
		case record.Status != lineage.RecordPending:
			q.conclude()
		default:
			pending = append(pending, q)
		}
	}
	return c.judgePending(ctx, pending, query, reading.Reading)
}

// foresee asks for the records, and for the balance and the bounties of the datasets that the ledger has as pending.
func (c *Checker) foresee(ctx context.Context, questions []*question) (query chain.StateQuery, err error) {
	for _, q := range questions {
		query.Datasets = appendNew(query.Datasets, q.DatasetID)
	}
	if c.Ledger == nil {
		return query, nil
	}
	err = c.Ledger.View(ctx, func(s *ledger.Snapshot) error {
		for _, id := range query.Datasets {
			decision, err := s.Decision(id)
			if err != nil && !errors.Is(err, ledger.ErrNotFound) {
				return err
			}
			if decision.Status == lineage.StatusPending {
				query.Bounties, query.Balance = appendNew(query.Bounties, decision.Submission.BountyID), true
			}
		}
		return nil
	})
	return query, err
}

// judgePending reads the ledger after the state, so that whatever it has learnt meanwhile counts.
func (c *Checker) judgePending(ctx context.Context, pending []*question, asked chain.StateQuery, state chain.Reading) (err error) {
	needed := chain.StateQuery{Balance: true}
	for _, q := range pending {
		if artifact := q.facts.Record.Artifact(); artifact != q.artifact {
			q.artifact, q.fetched, q.shards = artifact, nil, shardMemory{}
		}
		q.facts.Fetched = q.fetched
		if q.similar, err = q.readLedger(ctx, &q.facts); err != nil {
			return err
		}
		needed.Datasets = appendNew(needed.Datasets, q.similar...)
		needed.Bounties = appendNew(needed.Bounties, q.facts.Record.BountyID)
	}
	unforeseen := func(bounty lineage.Uint256) bool { return !slices.Contains(asked.Bounties, bounty) }
	if len(needed.Datasets) > 0 || slices.ContainsFunc(needed.Bounties, unforeseen) {
		if state, err = c.Registry.LatestFrom(ctx, state.Block.Number, needed); err != nil {
			return err
		}
	}
	for _, q := range pending {
		q.addState(state.State)
		q.facts.Revert, q.err = q.simulate(ctx)
		if q.err == nil {
			q.conclude()
		}
	}
	return nil
}

func appendNew(ids []lineage.Uint256, more ...lineage.Uint256) []lineage.Uint256 {
	for _, id := range more {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (q *question) addState(state *chain.State) {
	q.facts.Balance = state.Balance
	q.facts.Reward = cmp.Or(state.Bounties[q.facts.Record.BountyID].Reward, q.facts.Reward)
	for _, id := range q.similar {
		q.facts.Similar = append(q.facts.Similar, lineage.SimilarDataset{ID: id, Record: state.Datasets[id]})
	}
}

func (q *question) endpointsDisagree(err error) {
	q.asking = asking{result: q.unknown(lineage.PayableEndpointsDisagree, advice.Add(err).Error())}
}

func (q *question) conclude() {
	judged := lineage.JudgePayable(&q.facts, q.Rules)
	q.result, q.awaitsArtifact = q.resultOf(judged), judged.AwaitsArtifact
	q.result.State, q.result.Block = new(q.facts.Record), new(q.block)
	q.result.Simulated, q.result.Revert = q.Simulate && q.facts.Record.Status == lineage.RecordPending, q.facts.Revert
}

// simulate names the error with which the contract would refuse the payment. It is nil if it would pay, or is not to be run.
func (q *question) simulate(ctx context.Context) (revert *string, err error) {
	if !q.Simulate {
		return nil, nil
	}
	result, err := q.Registry.Client.Simulate(ctx, q.Sender, q.Registry.Address, q.calldata)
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
		facts.LedgerFinal = s.Horizon.Final
		if similar, err = q.similarDatasets(s); err != nil {
			return err
		}
		if facts.Reward, err = createdReward(s, facts.Record.BountyID); err != nil {
			return err
		}
		if facts.Decision, err = s.Decision(q.DatasetID); errors.Is(err, ledger.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		facts.History, err = s.History(q.DatasetID)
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
			if id := datasets[i].DatasetID; id != q.DatasetID {
				ids = appendNew(ids, id)
			}
		}
	}
	return ids, nil
}
