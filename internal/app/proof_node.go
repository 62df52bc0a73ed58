package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// proofInquiry asks the nodes about the dataset that a proof file names. The file only says where to look.
type proofInquiry struct {
	config   *Config
	file     *proof.File
	registry chain.Registry
	evidence *proof.NodeEvidence
	// payment is the nodes' block at the height of the file's payment.
	payment finality.BlockRef
}

// askNodes adds to the checker's trust what the nodes say.
func askNodes(ctx context.Context, config *Config, file *proof.File, trust *proof.Trust, searchTime time.Duration) error {
	if err := config.checkQuorum(); err != nil {
		return err
	}
	client, err := config.dial(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	chainID, d := client.Identity().ChainID, &file.Dataset
	if trust.ChainID != nil && *trust.ChainID != chainID {
		return fmt.Errorf("%s is %w: its chain ID is %d, not %d: correct --rpc, or --network and --chain-id",
			client.Name(), chain.ErrOtherChain, chainID, *trust.ChainID)
	}
	trust.ChainID = &chainID
	if proof.Check(file, *trust).Verdict == proof.Failed {
		// No answer could save it, and this spares the rest from a file without a payment.
		return nil
	}

	q := &proofInquiry{
		config: config, file: file,
		registry: chain.Registry{Client: client, Address: d.Registry, Contract: trust.Yardstick()},
		evidence: &proof.NodeEvidence{Policy: config.Finality},
	}
	trust.Node = q.evidence
	anchor, err := q.findAnchor(ctx)
	if err != nil {
		return err
	}
	if anchor == nil {
		q.evidence.StateObstacle = "the payment's block is not on the nodes' chain yet"
		q.evidence.Logs.Obstacle = q.evidence.StateObstacle
		return nil
	}
	if err := q.readHeaders(ctx, *anchor, trust); err != nil || q.payment.Hash != d.Payment.BlockHash {
		return err
	}
	q.readState(ctx)
	q.searchLogs(ctx, anchor.Number, searchTime)
	q.readRewardAtPayment(ctx)
	return ctx.Err()
}

// findAnchor notes whether the payment's height is final. It returns the highest block that
// the nodes agree on, final or not, or nil if that is below the payment.
func (q *proofInquiry) findAnchor(ctx context.Context) (*finality.BlockRef, error) {
	final, err := q.agreedFromPaymentOn(ctx, q.config.Finality)
	if err != nil {
		return nil, err
	}
	q.evidence.Final = final != nil
	// The head has one confirmation.
	mined, _ := finality.ParsePolicy("confirmations:1")
	head, err := q.agreedFromPaymentOn(ctx, mined)
	return cmp.Or(head, final), err
}

// agreedFromPaymentOn holds a vote, which also keeps later calls from an endpoint on a minority fork.
// It is nil if the block that wins is below the payment.
func (q *proofInquiry) agreedFromPaymentOn(ctx context.Context, policy finality.Policy) (*finality.BlockRef, error) {
	poller := indexer.NewPoller(q.registry.Client, policy, q.config.Quorum)
	election, err := poller.Vote(ctx, indexer.Question{Now: time.Now()})
	if err != nil {
		return nil, err
	}
	if election.Final != nil && election.Final.Number >= q.file.Dataset.Payment.BlockNumber {
		return election.Final, nil
	}
	// A split, an outage or a lacking tag is no answer, and so refutes nothing.
	_, _, err = election.Readers()
	return nil, err
}

func (q *proofInquiry) readHeaders(ctx context.Context, anchor finality.BlockRef, trust *proof.Trust) error {
	d := &q.file.Dataset
	headers, err := q.registry.Client.HeadersUnder(ctx, anchor, []uint64{d.Payment.BlockNumber})
	if err != nil {
		return fmt.Errorf("read the header of block %d: %w", d.Payment.BlockNumber, err)
	}
	q.payment = headers[0].BlockRef
	trust.PaymentBlock = append(trust.PaymentBlock, q.payment.Hash)
	if q.file.Submission == nil {
		return nil
	}
	headers, err = q.registry.Client.HeadersUnder(ctx, anchor, []uint64{d.Submission.BlockNumber})
	if err != nil {
		q.config.Logger.Warn("the submission's header could not be read, so only contract state can anchor the digest", "error", err)
		return ctx.Err()
	}
	trust.SubmissionBlock = append(trust.SubmissionBlock, headers[0].Hash)
	return nil
}

// stateAnswer is what one endpoint says of the dataset and its bounty.
type stateAnswer struct {
	record          lineage.Record
	reward          *lineage.Uint256
	readDifferently bool
}

// readState takes the answer that most of the answering endpoints give.
func (q *proofInquiry) readState(ctx context.Context) {
	endpoints := q.registry.Client.Endpoints()
	answers := make([]*stateAnswer, len(endpoints))
	failures := make([]error, len(endpoints))
	var asking sync.WaitGroup
	for i, endpoint := range endpoints {
		asking.Go(func() { answers[i], failures[i] = q.readStateFrom(ctx, q.registry.On(endpoint)) })
	}
	asking.Wait()

	answer := majorityOf(answers)
	if answer == nil {
		q.evidence.StateObstacle = "the endpoints give different answers"
		if err := errors.Join(failures...); err != nil {
			q.evidence.StateObstacle = advice.Add(err).Error()
		}
		return
	}
	q.evidence.Record, q.evidence.Rewards.Present = &answer.record, answer.reward
	q.evidence.ReadDifferently = answer.readDifferently
}

// majorityOf is the answer of more than half of those that are not nil, or nil.
func majorityOf(answers []*stateAnswer) *stateAnswer {
	for _, candidate := range answers {
		lead := 0
		for _, other := range answers {
			if reflect.DeepEqual(other, candidate) {
				lead++
			} else if other != nil {
				lead--
			}
		}
		if candidate != nil && lead > 0 {
			return candidate
		}
	}
	return nil
}

// readStateFrom believes only an endpoint that has the payment's block, in state that is no older.
func (q *proofInquiry) readStateFrom(ctx context.Context, registry chain.Registry) (*stateAnswer, error) {
	if _, err := registry.Client.HeadersUnder(ctx, q.payment, nil); err != nil {
		return nil, err
	}
	d := &q.file.Dataset
	query := chain.StateQuery{Datasets: []lineage.Uint256{d.DatasetID}}
	state, err := q.newestState(ctx, registry, query)
	if err != nil {
		return nil, err
	}
	answer := &stateAnswer{record: state.Datasets[d.DatasetID]}
	unpaid := answer.record.Status == lineage.RecordPending || answer.record.Status == lineage.RecordNone
	if unpaid && state.MayPredate(q.payment.Number) {
		return nil, fmt.Errorf("%s has no record of the payment, but may have answered from before it: try again shortly",
			registry.Client.Name())
	}

	if answer.record.Status != lineage.RecordNone && registry.Contract.RewardSources().State {
		bounty := answer.record.BountyID
		state, err = q.newestState(ctx, registry, chain.StateQuery{Bounties: []lineage.Uint256{bounty}})
		if err == nil {
			answer.reward = state.Bounties[bounty].Reward
		} else if !errors.Is(err, bindings.ErrWrongABI) {
			return nil, err
		}
	}

	answer.readDifferently, err = q.fileReadsDifferently(ctx, registry, answer.record)
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// fileReadsDifferently reads the record again, with the file's own ABI and enum.
func (q *proofInquiry) fileReadsDifferently(ctx context.Context, registry chain.Registry, record lineage.Record) (bool, error) {
	// Check has fitted this ABI already.
	registry.Contract, _ = bindings.Fit(q.file.Contract)
	id := q.file.Dataset.DatasetID
	state, err := q.newestState(ctx, registry, chain.StateQuery{Datasets: []lineage.Uint256{id}})
	switch {
	case errors.Is(err, bindings.ErrWrongABI), errors.Is(err, bindings.ErrWrongEnum):
		return true, nil
	case err != nil:
		return false, err
	}
	return state.Datasets[id] != record, nil
}

// newestState asks twice, so that one false reply neither passes a file nor fails it.
func (q *proofInquiry) newestState(ctx context.Context, registry chain.Registry, query chain.StateQuery) (chain.Reading, error) {
	read := func(query chain.StateQuery) (chain.Reading, error) {
		return registry.LatestFrom(ctx, q.payment.Number, query)
	}
	first, err := read(query)
	if err != nil {
		return first, err
	}
	return first.Confirmed(query, read)
}

func (q *proofInquiry) searchLogs(ctx context.Context, head uint64, limit time.Duration) {
	within := proof.BlockRange{Last: head}
	if from := q.config.FromBlock; from != nil {
		within.First = min(*from, q.payment.Number)
	}
	search := logSearch{registry: q.registry, id: q.file.Dataset.DatasetID, record: q.evidence.Record}
	search.run(ctx, q.payment.Number, within, limit)
	q.evidence.Logs = search.found
	if q.registry.Contract.RewardSources().Log {
		q.evidence.Rewards.Created = search.createdReward
	}
}

// readRewardAtPayment asks for old state only if the other rewards leave the amount open.
func (q *proofInquiry) readRewardAtPayment(ctx context.Context) {
	evidence, amount := q.evidence, *q.file.Dataset.Amount
	if evidence.Record == nil || lineage.JudgeAmount(amount, evidence.Rewards) == lineage.Pass {
		return
	}
	if !q.registry.Contract.RewardSources().State {
		evidence.RewardObstacle = "the ABI has no getter that tells the reward at the payment's block"
		return
	}
	payment := &lineage.Event{Position: lineage.Position{Block: q.payment}, Amount: amount}
	// The reading has the error in words.
	reading, _ := verifier.NewRewardReader(q.registry, "").AtPayment(ctx, evidence.Record.BountyID, payment)
	evidence.Rewards.AtPayment = reading.Rewards
	evidence.RewardObstacle = "the reward at the payment's block is unknown (" + reading.Obstacle + "): " +
		"add an --rpc endpoint that keeps old state"
}
