package proof

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// Nodes are the endpoints that a checker trusts, and how to ask them.
type Nodes struct {
	Client *chain.Client
	// Voters say which blocks the client's endpoints agree on. indexer.Voters does so as indexing would.
	Voters   Voters
	Finality finality.Policy
	// FromBlock and SearchTime bound the search of the logs. A SearchTime of 0 means DefaultSearchTime.
	FromBlock  uint64
	SearchTime time.Duration

	// Logger may be nil. So may Advise, which adds the caller's next step to an error before the report quotes it.
	Logger *slog.Logger
	Advise func(error) error
}

// Voters holds a vote of the endpoints, which also keeps later calls from any that is on a minority fork.
type Voters interface {
	// AgreedBlock is the highest block that is final by the policy, or nil if that is below lowest.
	// A split, an outage or a lacking tag is an error.
	AgreedBlock(ctx context.Context, policy finality.Policy, lowest uint64) (*finality.BlockRef, error)
}

// OtherChainError means that the nodes are not on the chain that the checker named.
type OtherChainError struct {
	Node      string
	Got, Want uint64
}

func (e *OtherChainError) Error() string {
	return fmt.Sprintf("%s is %v: its chain ID is %d, not %d", e.Node, chain.ErrOtherChain, e.Got, e.Want)
}

func (e *OtherChainError) Unwrap() error { return chain.ErrOtherChain }

// nodeReader asks the nodes about the dataset that a proof file names. The file only says where to look.
type nodeReader struct {
	*Nodes
	file     *File
	registry chain.Registry
	evidence *NodeEvidence
	// payment is the nodes' block at the height of the file's payment.
	payment finality.BlockRef
}

// ask adds to the checker's trust what the nodes say.
func (n *Nodes) ask(ctx context.Context, file *File, trust *Trust) error {
	chainID, d := n.Client.Identity().ChainID, &file.Dataset
	if trust.ChainID != nil && *trust.ChainID != chainID {
		return &OtherChainError{Node: n.Client.Name(), Got: chainID, Want: *trust.ChainID}
	}
	trust.ChainID = &chainID
	// Whether a certificate fails the file depends on what else anchors it.
	uncertified := *file
	uncertified.Certificates = nil
	if Check(&uncertified, *trust).Verdict == Failed {
		// No answer could save it, and this spares the rest from a file without a payment.
		return nil
	}

	r := &nodeReader{
		Nodes: n, file: file,
		registry: chain.Registry{Client: n.Client, Address: d.Registry, Contract: trust.referenceContract()},
		evidence: &NodeEvidence{Policy: n.Finality},
	}
	trust.Node = r.evidence
	anchor, err := r.findAnchor(ctx)
	if err != nil {
		return err
	}
	if anchor == nil {
		r.evidence.StateObstacle = "the payment's block is not on the nodes' chain yet"
		r.evidence.Logs.Obstacle = r.evidence.StateObstacle
		return nil
	}
	if err := r.readHeaders(ctx, *anchor, trust); err != nil || r.payment.Hash != d.Payment.BlockHash {
		return err
	}
	r.readState(ctx)
	r.searchLogs(ctx, anchor.Number)
	r.readRewardAtPayment(ctx)
	return ctx.Err()
}

// findAnchor notes whether the payment's height is final. It returns the highest block that
// the nodes agree on, final or not, or nil if that is below the payment.
func (r *nodeReader) findAnchor(ctx context.Context) (*finality.BlockRef, error) {
	paid := r.file.Dataset.Payment.BlockNumber
	final, err := r.Voters.AgreedBlock(ctx, r.Finality, paid)
	if err != nil {
		return nil, err
	}
	r.evidence.Final = final != nil
	// The head has one confirmation.
	mined, _ := finality.ParsePolicy("confirmations:1")
	head, err := r.Voters.AgreedBlock(ctx, mined, paid)
	return cmp.Or(head, final), err
}

func (r *nodeReader) readHeaders(ctx context.Context, anchor finality.BlockRef, trust *Trust) error {
	d := &r.file.Dataset
	headers, err := r.registry.Client.HeadersUnder(ctx, anchor, []uint64{d.Payment.BlockNumber})
	if err != nil {
		return fmt.Errorf("read the header of block %d: %w", d.Payment.BlockNumber, err)
	}
	r.payment = headers[0].BlockRef
	trust.PaymentBlock = append(trust.PaymentBlock, r.payment.Hash)
	if r.file.Submission == nil {
		return nil
	}
	headers, err = r.registry.Client.HeadersUnder(ctx, anchor, []uint64{d.Submission.BlockNumber})
	if err != nil {
		if r.Logger != nil {
			r.Logger.Warn("the submission's header could not be read, so only contract state can anchor the digest", "error", err)
		}
		return ctx.Err()
	}
	trust.SubmissionBlock = append(trust.SubmissionBlock, headers[0].Hash)
	return nil
}

func (r *nodeReader) searchLogs(ctx context.Context, head uint64) {
	within := BlockRange{First: min(r.FromBlock, r.payment.Number), Last: head}
	search := logSearch{registry: r.registry, id: r.file.Dataset.DatasetID, record: r.evidence.Record, advise: r.Advise}
	search.run(ctx, r.payment.Number, within, cmp.Or(r.SearchTime, DefaultSearchTime))
	r.evidence.Logs = search.found
	if r.registry.Contract.RewardSources().Log {
		r.evidence.Rewards.Created = search.createdReward
	}
}

// readRewardAtPayment asks for old state only if the other rewards leave the amount open.
func (r *nodeReader) readRewardAtPayment(ctx context.Context) {
	evidence, amount := r.evidence, *r.file.Dataset.Amount
	if evidence.Record == nil || lineage.JudgeAmount(lineage.PaidInFull(amount), evidence.Rewards, 0) == lineage.Pass {
		return
	}
	if !r.registry.Contract.RewardSources().State {
		evidence.RewardObstacle = "the ABI has no getter that tells the reward at the payment's block"
		return
	}
	payment := &lineage.Event{Position: lineage.Position{Block: r.payment}, Amount: amount}
	reading, err := verifier.NewRewardReader(r.registry).AtPayment(ctx, evidence.Record.BountyID, payment)
	if err != nil {
		reading.Obstacle = explain(err, r.Advise)
	}
	evidence.Rewards.AtPayment = reading.Rewards
	evidence.RewardObstacle = "the reward at the payment's block is unknown (" + reading.Obstacle + "): " +
		"add an --rpc endpoint that keeps old state"
}
