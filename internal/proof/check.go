package proof

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/text"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Why a claim is only asserted.
const (
	doubtUnanchored = "nothing anchors the header of its block"
	doubtNoReceipt  = "the file has no receipt for the submission"
	doubtUncovered  = "a receipt's proof does not cover it"
	doubtForeignABI = "only the file's own ABI reads the logs so"
	doubtIndexer    = "the indexer's word"
)

type checker struct {
	Report
	file    *File
	dataset *lineage.Dataset
	trust   Trust
	// contract is the file's ABI, and yardstick the checker's own or else the reference.
	contract, yardstick *bindings.Contract
	// foreignABI is set once the two have read a log differently.
	foreignABI bool
}

// logged is one of the dataset's events, as its receipt gives it.
type logged struct {
	*included
	event lineage.Event
	// place is the log's index within its receipt.
	place int
	// doubt is empty if the header is anchored.
	doubt string
}

// Check derives a file's claims again from its receipts, and sorts them by what the checker's trust proves.
func Check(file *File, trust Trust) Report {
	c := &checker{file: file, dataset: &file.Dataset, trust: trust}
	c.Proved, c.Asserted, c.Failed, c.Warnings = []Claim{}, []Claim{}, []Claim{}, []string{}
	if c.Verdict = c.run(); len(c.Failed) > 0 {
		c.Verdict, c.Proved, c.Asserted, c.Warnings = Failed, []Claim{}, []Claim{}, []string{}
	}
	return c.Report
}

func (c *checker) run() Verdict {
	if !c.checkDeployment() {
		return Failed
	}
	if c.dataset.Payment == nil || c.file.Payment == nil {
		c.fail("payment", nil, "the file lacks the payment or its receipt")
		return Failed
	}
	payment := c.open("payment", lineage.DatasetPaid, c.file.Payment, c.dataset.Payment.Log(), c.trust.PaymentBlock)
	if payment == nil {
		return Failed
	}
	c.checkPayment(payment)
	submissionDoubt := c.checkSubmission(payment)
	c.checkArtifact(submissionDoubt)
	c.checkABI()
	c.checkStatus(payment)
	switch {
	case payment.doubt != "":
		return Unanchored
	case c.foreignABI:
		// The ABI also picks out the logs, so not even their blocks are known to be this dataset's.
		c.doubtAll(doubtForeignABI)
		return UnpinnedABI
	case submissionDoubt != "":
		c.warn("The digest, storage id and bounty are not proved: whoever wrote the file could have attached any artifact to this payment.")
		return PaymentProved
	}
	return Proved
}

// checkDeployment reports whether the file is about the chain and registry that were asked for, and can be read.
func (c *checker) checkDeployment() bool {
	d, trust := c.dataset, &c.trust
	if trust.ChainID != nil && *trust.ChainID != d.ChainID {
		c.fail("chain_id", d.ChainID, "the proof is for another chain than %d", *trust.ChainID)
	}
	if trust.Registry == nil {
		c.warn("Any contract can emit such logs. Compare the registry's address with the one that you know, or pin it with --registry.")
	} else if *trust.Registry != d.Registry {
		c.fail("registry", d.Registry, "the proof is for another registry than %s", show(*trust.Registry))
	}
	var err error
	if c.contract, err = bindings.Fit(c.file.Contract); err != nil {
		c.fail("contract", "the file's ABI", "it is unusable: %v", err)
	}
	if c.yardstick = trust.Contract; c.yardstick == nil {
		// The reference always fits.
		c.yardstick, _ = bindings.Fit(bindings.Spec{})
	}
	return len(c.Failed) == 0
}

// open finds the dataset's event in a receipt, and checks what is claimed of where it lies. It returns nil if there is none.
func (c *checker) open(name string, kind lineage.EventKind, in *Inclusion, ref *lineage.LogRef, anchors []common.Hash) *logged {
	receipt, err := in.open(ref.TxIndex)
	if err != nil {
		c.fail(name, "its receipt", "%v", err)
		return nil
	}
	found := &logged{included: receipt, doubt: doubtUnanchored}
	for _, anchor := range anchors {
		if found.doubt = ""; anchor != receipt.hash {
			c.fail(name+".block_hash", receipt.hash, "the proof is for another block than %s", anchor)
			return nil
		}
	}
	found.place = slices.IndexFunc(receipt.logs, func(log *types.Log) bool {
		found.event = c.read(c.contract, log)
		return found.event.Kind == kind && found.event.DatasetID == c.dataset.DatasetID
	})
	switch {
	case found.place < 0:
		c.fail(name, "its receipt", "it has no log by which %s announces dataset %s as %s", show(c.dataset.Registry), c.dataset.DatasetID, kind)
		return nil
	case !receipt.succeeded:
		c.fail(name, "its receipt", "the transaction failed")
	}
	c.foreignABI = c.foreignABI || c.read(c.yardstick, receipt.logs[found.place]) != found.event

	c.compare(name+".block_hash", ref.BlockHash, receipt.hash, found.doubt)
	c.compare(name+".block_number", ref.BlockNumber, receipt.Number, found.doubt)
	c.compare(name+".time", ref.Time, time.Unix(int64(receipt.Time), 0), found.doubt)
	c.hold(name+".tx_index", ref.TxIndex, found.doubt)
	c.hold(name+".tx_hash", ref.TxHash, doubtUncovered)
	// A log's index counts the logs of the block's earlier receipts too.
	if ref.TxIndex == 0 || ref.LogIndex < uint64(found.place) {
		c.compare(name+".log_index", ref.LogIndex, found.place, found.doubt)
	} else {
		c.hold(name+".log_index", ref.LogIndex, doubtUncovered)
	}
	return found
}

// read gives the zero event for a log that is not one of the registry's events.
func (c *checker) read(contract *bindings.Contract, log *types.Log) (event lineage.Event) {
	if log.Address == c.dataset.Registry {
		event, _, _ = contract.Decode(log)
	}
	return event
}

func (c *checker) checkPayment(payment *logged) {
	d := c.dataset
	if c.trust.ChainID == nil {
		c.hold("chain_id", d.ChainID, "neither a header nor a receipt names its chain; --chain-id or --rpc pins it")
	} else {
		c.hold("chain_id", d.ChainID, payment.doubt)
	}
	c.hold("registry", d.Registry, payment.doubt)
	c.hold("dataset_id", d.DatasetID, payment.doubt)
	c.compare("contributor", orNull(d.Contributor), payment.event.Account, payment.doubt)
	c.compare("amount", orNull(d.Amount), payment.event.Amount, payment.doubt)
	switch {
	case !chain.IsArc(d.ChainID) || payment.event.Amount.IsZero():
		if d.Checks.Transfer.Result != lineage.Skipped {
			c.fail("transfer", d.Checks.Transfer.Result, "no transfer is logged for this amount on chain %d", d.ChainID)
		}
		c.hold("transfer", lineage.Skipped, "only Arc logs transfers, and none for a zero amount")
	case c.transferred(payment):
		c.hold("transfer", "a system log moves the amount from the registry to the contributor", payment.doubt)
	default:
		c.fail("transfer", d.Checks.Transfer.Result, "the receipt has no system log that moves the amount from the registry to the contributor")
	}
}

// transferred reports whether a transfer is left for the payment, once each earlier one like it has taken its own.
func (c *checker) transferred(payment *logged) bool {
	paid, spare := &payment.event, 0
	for _, transfer := range chain.NativeTransfers(&types.Receipt{Logs: payment.logs}) {
		if transfer.From == c.dataset.Registry && transfer.To == paid.Account && transfer.Amount == paid.Amount.Bytes32() {
			spare++
		}
	}
	for _, log := range payment.logs[:payment.place] {
		if earlier := c.read(c.contract, log); earlier.Kind == lineage.DatasetPaid && earlier.Account == paid.Account && earlier.Amount == paid.Amount {
			spare--
		}
	}
	return spare > 0
}

// checkSubmission returns the doubt that is left about the submission, and so about the digest.
func (c *checker) checkSubmission(payment *logged) (doubt string) {
	d := c.dataset
	if d.Submission != nil && cmp.Or(cmp.Compare(d.Submission.BlockNumber, payment.Number), cmp.Compare(d.Submission.TxIndex, d.Payment.TxIndex)) > 0 {
		c.fail("submission", d.Submission.BlockNumber, "it comes after the payment")
	}
	switch {
	case c.file.Submission == nil:
		c.hold("bounty_id", orNull(d.BountyID), doubtNoReceipt)
		c.hold("data_sha256", orNull(d.DataSHA256), doubtNoReceipt)
		c.hold("arweave_tx_id", orNull(d.ArweaveTxID), doubtNoReceipt)
		c.hold("submission", "its block and transaction", doubtNoReceipt)
		return doubtNoReceipt
	case d.Submission == nil:
		c.fail("submission", nil, "the file has a receipt for it")
		return doubtNoReceipt
	}
	// A header names its own block and the one before it, and no other.
	anchors := slices.Clone(c.trust.SubmissionBlock)
	switch distance := payment.Number - d.Submission.BlockNumber; {
	case payment.doubt == "" && distance == 0:
		anchors = append(anchors, payment.hash)
	case payment.doubt == "" && distance == 1:
		anchors = append(anchors, payment.Parent)
	}
	submission := c.open("submission", lineage.DatasetSubmitted, c.file.Submission, d.Submission, anchors)
	if submission == nil {
		return doubtUnanchored
	}
	event, doubt := &submission.event, submission.doubt
	c.compare("bounty_id", orNull(d.BountyID), event.BountyID, doubt)
	c.compare("data_sha256", orNull(d.DataSHA256), event.DataSHA256, doubt)
	c.checkArweaveID(event, doubt)
	switch {
	case event.Account != payment.event.Account:
		c.fail("lineage", event.Account, "the submission names this contributor, and the payment another")
	case submission.hash == payment.hash && d.Submission.TxIndex == d.Payment.TxIndex && submission.place > payment.place:
		c.fail("submission", d.Submission.BlockNumber, "it comes after the payment")
	default:
		c.hold("lineage", "submitted, then paid to the same contributor", cmp.Or(payment.doubt, doubt))
	}
	return doubt
}

func (c *checker) checkArweaveID(event *lineage.Event, doubt string) {
	const name = "arweave_tx_id"
	switch claimed := c.dataset.ArweaveTxID; {
	case event.ArweaveTxIDHash == common.Hash{}:
		c.compare(name, orNull(claimed), text.Printable(event.ArweaveTxID, len(event.ArweaveTxID)), doubt)
	case claimed == nil:
		c.hold(name, nil, "the log holds only its hash")
	case crypto.Keccak256Hash([]byte(*claimed)) == event.ArweaveTxIDHash:
		c.hold(name, *claimed, doubt)
	default:
		c.fail(name, *claimed, "the log holds the hash of another id")
	}
}

func (c *checker) checkArtifact(digestDoubt string) {
	switch local := c.trust.Artifact; {
	case local == nil:
		c.hold("artifact", c.dataset.Checks.Artifact.Result, doubtIndexer+"; --artifact hashes your own copy")
	case local.Outcome != lineage.ArtifactVerified:
		c.fail("artifact", local.Outcome, "%s", local.Detail)
	case digestDoubt != "":
		c.hold("artifact", "your copy has the digest that the file asserts", "that digest is not proved")
	default:
		c.hold("artifact", "your copy has the submitted digest", "")
	}
}

func (c *checker) checkABI() {
	const name = "contract"
	switch pinned := c.trust.Contract != nil; {
	case pinned && c.foreignABI:
		c.fail(name, "the file's ABI", "it reads the logs differently from --abi")
	case pinned:
		c.hold(name, "the logs read the same with your ABI", "")
	case c.foreignABI:
		c.hold(name, "an ABI that is not the reference", "the file's word; --abi pins it")
		c.warn("The logs were read with the file's own ABI, which could swap fields or pass off another event as a payment. Pin the contract's ABI with --abi.")
	default:
		c.hold(name, "the reference ABI", "nothing shows that the contract has it; --abi pins it")
	}
}

// checkStatus covers what no receipt shows. It can only be wrong in itself.
func (c *checker) checkStatus(payment *logged) {
	d, evidence := c.dataset, c.file.Artifact
	unmet := slices.Concat(d.Checks.With(lineage.Pending), d.Checks.With(lineage.Fail))
	switch {
	case d.Status == lineage.StatusDisputed || d.Status == lineage.StatusRejected:
		c.fail("status", d.Status, "the indexer itself says that the settlement does not stand: %s", d.Reason)
	case !slices.Contains([]lineage.Status{lineage.StatusConfirming, lineage.StatusVerifying, lineage.StatusFinal}, d.Status):
		c.fail("status", d.Status, "a paid dataset cannot have it")
	case d.Status != lineage.StatusFinal:
		c.warn(fmt.Sprintf("The settlement was still %s when the file was written.", d.Status))
	case len(unmet) > 0:
		c.fail("status", d.Status, "the file says that these checks have not passed: %v", unmet)
	case evidence == nil || evidence.Outcome != lineage.ArtifactVerified:
		c.fail("status", d.Status, "the file's artifact evidence is not of a verified artifact")
	}
	switch finalized := c.trust.Finalized; {
	case finalized == nil:
		c.hold("finality", d.Checks.Finality.Result, doubtIndexer+"; --rpc asks a node")
	case *finalized < payment.Number:
		c.hold("finality", d.Checks.Finality.Result, "the node has not finalized the payment's block")
	default:
		c.hold("finality", "the node has finalized the payment's block", payment.doubt)
	}
	c.hold("state", d.Checks.State.Result, doubtIndexer)
	c.hold("archived", orNull(d.Archived), doubtIndexer)
	c.hold("policy", c.file.Policy.Finality, doubtIndexer)
	c.hold("status", d.Status, doubtIndexer+", which covers there being no second payment and no duplicate")
}
