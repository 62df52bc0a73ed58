package proof

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const doubtNoNode = doubtIndexer + "; --rpc asks a node"

// node is the nodes' evidence about the contract, or nil if there is none that the file can be held to.
func (c *checker) node() *NodeEvidence {
	if c.foreignABI {
		return nil
	}
	return c.trust.Node
}

// record is the contract's record, or nil. Whatever it contradicts fails, so it anchors the rest.
func (c *checker) record() *lineage.Record {
	if node := c.node(); node != nil {
		return node.Record
	}
	return nil
}

func (c *checker) claimsFinal() bool { return c.dataset.Status == lineage.StatusFinal }

func (c *checker) checkFinality(payment *logged) {
	const name = "finality"
	claimed, node := c.dataset.Checks.Finality.Result, c.trust.Node
	if node == nil {
		c.warn("No node was asked, so the status is the file's word: a disputed settlement could pass as final. --rpc checks it.")
	}
	switch {
	case c.paymentSigned:
		c.hold(name, "Arc's validators signed the payment's block", payment.doubt)
	case node == nil:
		c.hold(name, claimed, doubtNoNode)
	case node.Final:
		c.hold(name, fmt.Sprintf("the node has finalized the payment's block, by the policy %s", node.Policy), payment.doubt)
	case c.claimsFinal():
		c.fail(name, claimed, "the node has not finalized block %d, by the policy %s", payment.Number, node.Policy)
	default:
		c.hold(name, claimed, "the node has not finalized the payment's block")
	}
}

func (c *checker) checkState(payment *logged) {
	const name = "state"
	claimed, node := c.dataset.Checks.State.Result, c.node()
	switch {
	case c.trust.Node == nil:
		c.hold(name, claimed, doubtNoNode)
	case node == nil:
		c.hold(name, claimed, doubtForeignABI)
	case node.Record == nil:
		c.cannotCheck(name, claimed, "the contract's record could not be read: "+node.StateObstacle)
	default:
		differences := c.differencesFrom(node.Record, payment)
		if len(differences) == 0 {
			c.hold(name, "the contract says Paid, with these fields", payment.doubt)
			return
		}
		if node.ReadDifferently {
			differences = append(differences, "the file's ABI reads it otherwise, so check your --abi and --status-enum")
		}
		c.fail(name, claimed, "in the contract's record, %s", strings.Join(differences, "; "))
	}
}

// differencesFrom leaves out the fields that the file does not claim. A final one claims them all.
func (c *checker) differencesFrom(record *lineage.Record, payment *logged) (differences []string) {
	if record.Status == lineage.RecordNone {
		return []string{"there is no dataset with this id"}
	}
	differ := func(field string, claimed, recorded any) {
		if claimed != nil && show(claimed) != show(recorded) {
			differences = append(differences, fmt.Sprintf("the %s is %s", field, show(recorded)))
		}
	}
	d := c.dataset
	differ("status", lineage.RecordPaid, record.Status)
	differ("contributor", payment.event.Account, record.Contributor)
	differ("bounty", orNull(d.BountyID), record.BountyID)
	differ("digest", orNull(d.DataSHA256), record.DataSHA256)
	differ("Arweave id", orNull(d.ArweaveTxID), text.Printable(record.ArweaveTxID, len(record.ArweaveTxID)))
	return differences
}

// checkAmount applies the indexer's own rule. A waiver excuses only what no node can tell.
func (c *checker) checkAmount(payment *logged) {
	const name = "checks.amount"
	check, node := &c.dataset.Checks.Amount, c.node()
	var claimed any = check.Result
	if !c.file.claimsAmountCheck() {
		claimed = nil
	}
	if node == nil || node.Record == nil {
		c.hold(name, claimed, doubtIndexer+"; a node that serves state checks it")
		return
	}

	rewards := node.Rewards
	anyReward := rewards.Created != nil || rewards.Present != nil
	switch result := lineage.JudgeAmount(c.payout, rewards, c.maxFee()); {
	case lineage.JudgeAmount(c.payout, rewards, 0) == lineage.Pass:
		c.hold(name, "the amount is the bounty's reward", payment.doubt)
	case result == lineage.Pass:
		c.needFee()
		c.hold(name, "the contributor received the bounty's reward, less a fee of at most "+c.maxFee().String(), payment.doubt)
	case result == lineage.Fail:
		c.fail(name, claimed, "%s was paid, and the bounty's reward was %s", payment.event.Amount, rewards.AtPayment[0])
	case check.Waiver != nil, !c.claimsFinal():
		c.hold(name, claimed, "no reward that the node shows is this amount")
	case anyReward:
		c.cannotCheck(name, claimed, "no reward that the node shows is this amount, and "+node.RewardObstacle)
	case check.Result == lineage.Pass:
		c.cannotCheck(name, claimed, "the node shows no reward for the bounty: "+
			"give the contract's --abi and --abi-field, or more --search-time")
	default:
		c.hold(name, claimed, "the node shows no reward for the bounty; --abi says where to look")
		c.warn("The amount was compared with no reward.")
	}
}

// checkHistory looks for what the contract's rules forbid, in the file's own receipts and in the node's logs.
func (c *checker) checkHistory(payment, submission *logged) {
	const name, claim = "history", "no second payment or submission, no rejection and no duplicate"
	failures := len(c.Failed)
	c.checkReceiptsOtherLogs(payment)
	if submission != nil {
		c.checkReceiptsOtherLogs(submission)
	}
	node := c.node()
	if node != nil {
		c.checkNodesLogs(payment, &node.Logs)
	}

	switch {
	case len(c.Failed) > failures:
	case c.trust.Node == nil:
		c.hold(name, claim, doubtNoNode)
	case node == nil:
		c.hold(name, claim, doubtForeignABI)
	case node.Logs.Searched == nil:
		c.hold(name, claim, doubtIndexer)
		c.warn("No logs were searched for a second payment, a rejection or a duplicate: " + quoted(node.Logs.Obstacle) + ".")
	default:
		blocks := fmt.Sprintf("blocks %d to %d", node.Logs.Searched.First, node.Logs.Searched.Last)
		c.hold(name, claim, "the node shows none in "+blocks+", but nothing proves that a node leaves no log out")
		if node.Logs.Obstacle != "" {
			c.warn("Only " + blocks + " were searched for a second payment, a rejection or a duplicate: " +
				quoted(node.Logs.Obstacle) + ".")
		}
	}
}

func (c *checker) checkReceiptsOtherLogs(in *logged) {
	for place, log := range in.Logs {
		event := c.read(c.reference, log)
		repeated := event.Kind == in.event.Kind && place != in.place
		forbidden := event.Kind == lineage.DatasetRejected || repeated
		if forbidden && event.DatasetID == c.dataset.DatasetID {
			c.fail("history", in.event.Kind, "its own receipt has another log by which the dataset is %s", event.Kind)
		}
	}
}

func (c *checker) checkNodesLogs(payment *logged, found *LogSearch) {
	const name = "history"
	for _, duplicate := range found.Duplicates {
		c.fail(name, "no duplicate", "dataset %s has the same digest or Arweave id", duplicate.DatasetID)
	}
	byKind := map[lineage.EventKind][]lineage.Event{}
	for _, event := range found.Events {
		byKind[event.Kind] = append(byKind[event.Kind], event)
	}
	if rejections := byKind[lineage.DatasetRejected]; len(rejections) > 0 {
		c.fail(name, "no rejection", "the node shows one in block %d", rejections[0].Block.Number)
	}
	payments, submissions := byKind[lineage.DatasetPaid], byKind[lineage.DatasetSubmitted]
	c.checkOnlyLog("payment", c.dataset.Payment.Log(), payments)
	c.checkOnlyLog("submission", c.dataset.Submission, submissions)
	if len(payments) > 0 && len(submissions) > 0 && payments[0].Compare(submissions[0].Position) < 0 {
		c.fail("submission", submissions[0].Block.Number, "it comes after the payment")
	}
	if slices.ContainsFunc(submissions, func(e lineage.Event) bool { return !c.fitsSubmission(&e, payment) }) {
		c.fail("submission", "its fields", "the node's log of it has others")
	}
	if len(payments) == 0 && found.Searched != nil {
		c.warn("The node's logs lack this very payment, so they may lack a second one too.")
	}
}

// checkOnlyLog fails unless each log that the node shows is the one that the file names.
func (c *checker) checkOnlyLog(name string, claimed *lineage.LogRef, shown []lineage.Event) {
	for _, event := range shown {
		switch {
		case claimed == nil:
		case event.Block.Hash != claimed.BlockHash || event.Block.Number != claimed.BlockNumber,
			event.TxIndex != claimed.TxIndex, event.LogIndex != claimed.LogIndex:
			c.fail("history", "one "+name, "the node shows another, as log %d of block %d", event.LogIndex, event.Block.Number)
			return
		case event.TxHash != claimed.TxHash:
			c.fail(name+".tx_hash", claimed.TxHash, "the node gives %s", event.TxHash)
		}
	}
}

// fitsSubmission matters where the file has no receipt for it: the record may agree with the file, and the log not.
func (c *checker) fitsSubmission(event *lineage.Event, payment *logged) bool {
	d := c.dataset
	return event.Account == payment.event.Account &&
		event.BountyID == *cmp.Or(d.BountyID, &event.BountyID) &&
		event.DataSHA256 == *cmp.Or(d.DataSHA256, &event.DataSHA256) &&
		(d.ArweaveTxID == nil || namesArweaveID(event, *d.ArweaveTxID))
}
