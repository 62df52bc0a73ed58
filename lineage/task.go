package lineage

import "github.com/arcv-indexer/arcv-indexer/finality"

// ChainTask is what the verifier needs to gather a dataset's chain evidence.
type ChainTask struct {
	DatasetID Uint256
	// Inputs is the fingerprint that the evidence is published under.
	Inputs Fingerprint
	// Each event is nil if the dataset has none. Bounty is the creation of its bounty.
	Bounty, Submission, Payment, Rejection *Event
	// ReadPayment is false if there is no final payment, or its block has nothing more to tell.
	ReadPayment bool
	// KeptTrace is the ledger's trace of the payment's block, if that is to be read and tells of more than payments.
	KeptTrace *KeptTrace
	// ReadRewardAtPayment asks for the bounty's reward from state at the payment's block.
	ReadRewardAtPayment bool
	// MaxFee is that of the rules.
	MaxFee Fee
	// Suspects are other final blocks to prove.
	Suspects []finality.BlockRef
	// NewestBlock is the lowest height at which state reflects all of the dataset's events.
	NewestBlock uint64
	// Doubted is the endpoint whose state contradicted the logs. Another is asked if there is one.
	Doubted string
	// Again is set if everything is to be read anew.
	Again bool
}

// ChainTask describes the chain work that the decision leaves open, or with again all of it.
func (d *Decision) ChainTask(id Uint256, again bool) ChainTask {
	task := ChainTask{DatasetID: id, Inputs: d.ChainFingerprint, Bounty: d.Bounty, MaxFee: d.MaxFee, Suspects: d.Suspects, Again: again}
	for _, event := range [...]*Observation{d.Submission, d.Payment, d.Rejection} {
		if event != nil {
			task.NewestBlock = max(task.NewestBlock, event.Block.Number)
		}
	}
	if d.ChainEvidence != nil && d.doubtsState() {
		task.Doubted = d.ChainEvidence.Endpoint
	}
	if d.Submission != nil {
		task.Submission = &d.Submission.Event
		if again && d.Final {
			task.Suspects = append(task.Suspects, d.Submission.Block)
		}
	}
	if d.Rejection != nil {
		task.Rejection = &d.Rejection.Event
	}
	if d.Payment != nil {
		task.Payment = &d.Payment.Event
		wasTried := d.ChainEvidence != nil && d.ChainEvidence.RewardAtPayment != nil
		task.ReadRewardAtPayment = d.RewardWork != NoWork || again && wasTried
		task.ReadPayment = d.Final && (again || d.ChainEvidence == nil || !d.ChainEvidence.Payment.Settled())
	}
	return task
}

func (d *Decision) doubtsState() bool {
	contradicted := d.Checks.State.Result == Fail || d.Checks.Lineage.Result == Fail
	return contradicted || len(d.Suspects) > 0 || d.RewardWork != NoWork
}
