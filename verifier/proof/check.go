package proof

import (
	"cmp"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// Why a claim is only asserted.
const (
	doubtUnanchored = "nothing anchors the header of its block"
	doubtNoReceipt  = "the file has no receipt for the submission"
	doubtUncovered  = "a receipt's proof does not cover it"
	doubtForeignABI = "only the file's own ABI reads the contract so"
	doubtIndexer    = "the indexer's word"
)

type checker struct {
	Report
	file    *File
	dataset *lineage.Dataset
	trust   Trust
	// contract is the file's ABI, and reference the checker's own or else the reference.
	contract, reference *bindings.Contract
	// foreignABI is set once the two have read a log or the record differently.
	foreignABI bool
	// payout is what the receipt shows of the payment, and neededFee is set once a claim has held only by a fee.
	payout    lineage.Payout
	neededFee bool
	// paymentSigned is set once the certificate of the payment's block has verified.
	paymentSigned bool
}

// logged is one of the dataset's events, as its receipt gives it.
type logged struct {
	*receiptproof.Receipt
	event lineage.Event
	// place is the log's index within its receipt.
	place int
	// doubt is empty if the header is anchored.
	doubt string
}

// Check derives a file's claims again from its receipts, and sorts them by what the checker's trust proves.
func Check(file *File, trust Trust) Report {
	c := &checker{file: file, dataset: &file.Dataset, trust: trust}
	c.Report = emptyReport()
	verdict := c.run()
	if len(c.Failed) == 0 {
		c.Verdict = verdict
		return c.Report
	}
	failed := emptyReport()
	failed.Verdict, failed.Failed = Failed, c.Failed
	if c.Artifact == ArtifactFailed {
		failed.Artifact = ArtifactFailed
	}
	return failed
}

func (c *checker) run() Verdict {
	if !c.checkDeployment() {
		return Failed
	}
	if c.dataset.Payment == nil || c.file.Payment == nil {
		c.fail("payment", nil, "the file lacks the payment or its receipt")
		return Failed
	}
	c.checkCertificates()
	payment := c.open("payment", lineage.DatasetPaid, c.file.Payment, c.dataset.Payment.Log(), c.trust.PaymentBlock)
	if payment == nil {
		return Failed
	}
	c.checkPayment(payment)
	submission := c.openSubmission(payment)
	c.checkABI()
	digestDoubt := c.checkSubmission(payment, submission)
	c.checkFinality(payment)
	c.checkState(payment)
	c.checkAmount(payment)
	c.checkHistory(payment, submission)
	// An artifact is this payment's only if the payment is proved too, and is read with an ABI that is trusted.
	artifactDoubt := cmp.Or(payment.doubt, digestDoubt)
	if c.foreignABI {
		artifactDoubt = doubtForeignABI
	}
	c.checkArtifact(artifactDoubt)
	c.checkStatus()

	if c.foreignABI {
		// The ABI also picks out the logs, so not even their blocks are known to be this dataset's.
		c.doubtAll(doubtForeignABI)
	}
	switch {
	case payment.doubt != "":
		return Unanchored
	case c.foreignABI:
		return UnpinnedABI
	case len(c.Obstacles) > 0:
		return Inconclusive
	case digestDoubt != "":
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
	c.reference = trust.referenceContract()
	return len(c.Failed) == 0
}

// open finds the dataset's event in a receipt, and checks what is claimed of where it lies. It returns nil if there is none.
func (c *checker) open(
	name string, kind lineage.EventKind, in *receiptproof.Inclusion, ref *lineage.LogRef, anchors []common.Hash,
) *logged {
	receipt, err := in.Open(ref.TxIndex)
	if err != nil {
		c.fail(name, "its receipt", "%v", err)
		return nil
	}
	for _, log := range receipt.Logs {
		// The block says which version of the ABI reads a log.
		log.BlockNumber = receipt.Number
	}
	found := &logged{Receipt: receipt, doubt: doubtUnanchored}
	for _, anchor := range anchors {
		if found.doubt = ""; anchor != receipt.BlockHash {
			c.fail(name+".block_hash", receipt.BlockHash, "the proof is for another block than %s", anchor)
			return nil
		}
	}
	found.place = slices.IndexFunc(receipt.Logs, func(log *types.Log) bool {
		found.event = c.read(c.contract, log)
		return found.event.Kind == kind && found.event.DatasetID == c.dataset.DatasetID
	})
	switch {
	case found.place < 0:
		c.fail(name, "its receipt", "it has no log by which %s announces dataset %s as %s",
			show(c.dataset.Registry), c.dataset.DatasetID, kind)
		return nil
	case !receipt.Succeeded:
		c.fail(name, "its receipt", "the transaction failed")
	}
	c.foreignABI = c.foreignABI || c.read(c.reference, receipt.Logs[found.place]) != found.event

	c.compare(name+".block_hash", ref.BlockHash, receipt.BlockHash, found.doubt)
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
	if d.Recipient != nil {
		c.compare("recipient", *d.Recipient, payment.event.Account, payment.doubt)
	}
	c.compare("amount", orNull(d.Amount), payment.event.Amount, payment.doubt)
	c.checkCurrency(payment)
	c.checkTransfer(payment)
}

// openSubmission is nil if the file has no sound receipt for it.
func (c *checker) openSubmission(payment *logged) *logged {
	d := c.dataset
	afterPayment := func(log *lineage.LogRef) bool {
		return cmp.Or(cmp.Compare(log.BlockNumber, payment.Number), cmp.Compare(log.TxIndex, d.Payment.TxIndex)) > 0
	}
	if d.Submission != nil && afterPayment(d.Submission) {
		c.fail("submission", d.Submission.BlockNumber, "it comes after the payment")
	}
	switch {
	case c.file.Submission == nil:
		c.hold("submission", "its block and transaction", doubtNoReceipt)
		return nil
	case d.Submission == nil:
		c.fail("submission", nil, "the file has a receipt for it")
		return nil
	}
	// A header names its own block and the one before it, and no other.
	anchors := slices.Clone(c.trust.SubmissionBlock)
	switch distance := payment.Number - d.Submission.BlockNumber; {
	case payment.doubt == "" && distance == 0:
		anchors = append(anchors, payment.BlockHash)
	case payment.doubt == "" && distance == 1:
		anchors = append(anchors, payment.Parent)
	}
	return c.open("submission", lineage.DatasetSubmitted, c.file.Submission, d.Submission, anchors)
}

// checkSubmission returns the doubt that is left about the digest, the storage id and the bounty.
// An anchored receipt removes it, and so does the contract's record.
func (c *checker) checkSubmission(payment, submission *logged) (doubt string) {
	d := c.dataset
	switch {
	case c.record() != nil && d.DataSHA256 != nil && d.BountyID != nil && d.ArweaveTxID != nil:
		doubt = payment.doubt
	case submission != nil:
		doubt = submission.doubt
	default:
		doubt = doubtNoReceipt
	}
	if submission == nil {
		c.hold("bounty_id", orNull(d.BountyID), doubt)
		c.hold("data_sha256", orNull(d.DataSHA256), doubt)
		c.hold("arweave_tx_id", orNull(d.ArweaveTxID), doubt)
		return doubt
	}
	event := &submission.event
	c.compare("bounty_id", orNull(d.BountyID), event.BountyID, doubt)
	c.compare("data_sha256", orNull(d.DataSHA256), event.DataSHA256, doubt)
	c.checkArweaveID(event, doubt)
	switch {
	case event.Account != payment.event.Account:
		c.fail("lineage", event.Account, "the submission names this contributor, and the payment another")
	case submission.BlockHash == payment.BlockHash && d.Submission.TxIndex == d.Payment.TxIndex && submission.place > payment.place:
		c.fail("submission", d.Submission.BlockNumber, "it comes after the payment")
	default:
		c.hold("lineage", "submitted, then paid to the same contributor", cmp.Or(payment.doubt, submission.doubt))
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
	case namesArweaveID(event, *claimed):
		c.hold(name, *claimed, doubt)
	default:
		c.fail(name, *claimed, "the log holds the hash of another id")
	}
}

// namesArweaveID reports whether a submission's log holds this id, or its hash.
func namesArweaveID(submission *lineage.Event, id string) bool {
	if submission.ArweaveTxIDHash == (common.Hash{}) {
		return submission.ArweaveTxID == id
	}
	return submission.ArweaveTxIDHash == crypto.Keccak256Hash([]byte(id))
}

func (c *checker) checkABI() {
	const name = "contract"
	// State is read with the checker's own ABI if there is one, and then the file's enum decides nothing.
	if node := c.trust.Node; node != nil && node.ReadDifferently && c.trust.Contract == nil {
		c.foreignABI = true
	}
	switch pinned := c.trust.Contract != nil; {
	case pinned && c.foreignABI:
		c.fail(name, "the file's ABI", "it reads the logs differently from --abi")
	case pinned:
		c.hold(name, "the logs read the same with your ABI", "")
	case c.foreignABI:
		c.hold(name, "an ABI that is not the reference", "the file's word; --abi pins it")
		c.warn("The file's own ABI could swap fields, or pass off another event or status as a payment. " +
			"Pin the contract's with --abi and --status-enum.")
	default:
		c.hold(name, "the reference ABI", "nothing shows that the contract has it; --abi pins it")
	}
}
