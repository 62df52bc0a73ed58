package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// ChainReport is what the nodes gave for a chain task.
type ChainReport struct {
	Registry common.Address
	// Blocks has a report for the height of each of the task's blocks.
	Blocks map[uint64]*BlockReport
	State  StateReport
}

// StateReport is what an endpoint gave of a dataset's state.
type StateReport struct {
	Endpoint string
	// Unread says why state could not be read. Then nothing below is set.
	Unread error
	Block  finality.BlockRef
	// MayPredateEvents is set if the endpoint cannot say at which block it read, and that may lie below the task's newest event.
	MayPredateEvents bool
	Record           Record
	// Bounty is the submission's. It counts only if the task needs it.
	Bounty BountyRecord
	// Hashes are those that state gives for recent blocks.
	Hashes finality.Hashes
}

// Blocks lists those whose receipts the task needs.
func (t *ChainTask) Blocks() []finality.BlockRef {
	if t.ReadPayment {
		return append(slices.Clip(t.Suspects), t.Payment.Block)
	}
	return t.Suspects
}

// BlocksUnder is Blocks, and those of the task's events that the final chain contradicts: their receipts correct the ledger.
func (t *ChainTask) BlocksUnder(finalChain finality.Hashes) []finality.BlockRef {
	offChain := slices.DeleteFunc(t.EventBlocks(), func(block finality.BlockRef) bool { return !finalChain.Contradicts(block) })
	return append(offChain, t.Blocks()...)
}

// EventBlocks lists the blocks of the task's submission, payment and rejection.
func (t *ChainTask) EventBlocks() (blocks []finality.BlockRef) {
	for _, event := range [...]*Event{t.Submission, t.Payment, t.Rejection} {
		if event != nil {
			blocks = append(blocks, event.Block)
		}
	}
	return blocks
}

// NeedsBounty reports whether the task needs the record of its submission's bounty, to compare a payment with the reward.
func (t *ChainTask) NeedsBounty() bool { return t.Submission != nil && t.Payment != nil }

// JudgeChainReport turns what the nodes gave for a task into the evidence that the ledger stores.
func JudgeChainReport(task *ChainTask, report ChainReport, rules Rules) ChainEvidence {
	evidence := ChainEvidence{Endpoint: report.State.Endpoint, Rules: RulesVersion}
	evidence.State, evidence.StateObstacle = judgeState(task, &report.State)
	for _, wanted := range task.Blocks() {
		obstacle := report.Blocks[wanted.Number].obstacle(wanted)
		if obstacle == "" && task.lacksSubmission(report.Blocks[wanted.Number], rules) {
			obstacle = "the receipts of its block do not hold the submission"
		}
		switch {
		case obstacle != "":
			evidence.Unproved = append(evidence.Unproved, wanted)
			evidence.ProofObstacle = obstacle
		case !slices.Contains(evidence.Proved, wanted):
			evidence.Proved = append(evidence.Proved, wanted)
		}
	}
	if task.ReadPayment {
		block := report.Blocks[task.Payment.Block.Number]
		evidence.Payment = JudgePayment(task.Payment, block, report.Registry, rules)
	}
	return evidence
}

// judgeState sets aside a record that may only be too old, or that is of another chain than the events.
// checkState compares any other with them.
func judgeState(task *ChainTask, state *StateReport) (reading *StateReading, obstacle string) {
	if state.Unread != nil {
		return nil, state.Unread.Error()
	}
	for _, block := range task.EventBlocks() {
		if state.Hashes.Contradicts(block) {
			return nil, fmt.Sprintf("a log is from block %s, and the state at %s has %s there, so an endpoint serves a stale fork",
				block, state.Endpoint, state.Hashes[block.Number].Hex())
		}
	}
	if state.MayPredateEvents && task.isAheadOf(state.Record) {
		return nil, fmt.Sprintf("%s calls the dataset %s, but cannot say at which block, and may be behind its events",
			state.Endpoint, state.Record.Status)
	}
	reading = &StateReading{Block: state.Block, Record: state.Record}
	if task.NeedsBounty() {
		reading.Reward = state.Bounty.Reward
	}
	return reading, ""
}

// isAheadOf reports whether the task's events are further on than a record, as they are of state that is too old.
func (t *ChainTask) isAheadOf(record Record) bool {
	if record.Status == RecordPending {
		return t.Payment != nil || t.Rejection != nil
	}
	return record.Status == RecordNone
}

// NeedsConfirming reports whether state must be read a second time before it counts. It must if a false answer would
// accuse a dataset, clear one that is accused, or settle one with neither a log nor a counter to show otherwise.
func (t *ChainTask) NeedsConfirming(record Record, bounty BountyRecord) bool {
	if t.Doubted != "" || !t.expects(record) {
		return true
	}
	if !t.NeedsBounty() {
		return false
	}
	return bounty.PaidCount == nil || !t.expectsReward(bounty.Reward)
}

// expects reports whether a record bears out the task's events.
func (t *ChainTask) expects(record Record) bool {
	return len(recordDifferences(record, t.Submission, t.Payment != nil, t.Rejection != nil)) == 0
}

// expectsReward reports whether a reward in state is the one that the bounty was created with, or is not told.
func (t *ChainTask) expectsReward(reward *Uint256) bool {
	if reward == nil {
		return true
	}
	return t.Bounty != nil && t.Bounty.Amount == *reward
}

// NeedsOtherEndpoints reports whether a reward in state is all that would pass a payment which the bounty's log contradicts.
// One endpoint's word must not do that where there are others to ask.
func (t *ChainTask) NeedsOtherEndpoints(bounty BountyRecord) bool {
	if !t.NeedsBounty() || t.Bounty == nil {
		return false
	}
	paid := PaidInFull(t.Payment.Amount)
	return bounty.Reward != nil && paid.Fits(*bounty.Reward, t.MaxFee) && !paid.Fits(t.Bounty.Amount, t.MaxFee)
}

// JudgeRewardsAtPayment gives the reading for a bounty's reward at the end and at the start of a payment's block.
// Either is nil if the bounty did not exist then, or if it was not read.
func JudgeRewardsAtPayment(payment *Event, atEnd, atStart *Uint256) RewardReading {
	var reading RewardReading
	for _, reward := range []*Uint256{atEnd, atStart} {
		if reward != nil {
			reading.Rewards = append(reading.Rewards, *reward)
		}
	}
	if len(reading.Rewards) == 0 {
		reading.Unavailable = true
		reading.Obstacle = fmt.Sprintf("the contract had no such bounty at block %d", payment.Block.Number)
	}
	return reading
}

// misreadPayments is how many proved payments must all read as unpaid before that is put down to our settings.
// Fewer may be a faulty contract, and are disputed.
const misreadPayments = 5

// Misreading is a status other than Paid that state gives for many proved payments, and for all of them alike.
// Unless some record of the deployment has read as Paid, the ABI or the status enum is wrong.
type Misreading struct {
	Status   RecordStatus
	Payments int
}

// FindMisreading looks for one in a batch of evidence.
func FindMisreading(batch []ChainEvidence) (Misreading, bool) {
	var found Misreading
	for _, evidence := range batch {
		if evidence.State == nil || evidence.Payment.Receipt.Result != Pass {
			continue
		}
		status := evidence.State.Record.Status
		if found.Payments > 0 && status != found.Status {
			return Misreading{}, false
		}
		found.Status = status
		found.Payments++
	}
	if found.Status == RecordPaid || found.Payments < misreadPayments {
		return Misreading{}, false
	}
	return found, true
}
