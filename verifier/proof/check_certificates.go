package proof

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// checkCertificates adds the hashes that trusted validators signed to the checker's anchors.
func (c *checker) checkCertificates() {
	set := c.trust.Validators
	if set == nil {
		set = validators.Genesis(c.dataset.ChainID)
	} else if set.ChainID != c.dataset.ChainID {
		c.fail("chain_id", c.dataset.ChainID, "the proof is for another chain than %d, whose validators you gave", set.ChainID)
		return
	}
	certificates := c.file.Certificates
	lacksPayment := certificates == nil || certificates.Payment == nil
	if set != nil && lacksPayment && !c.hasOtherAnchor() {
		c.warn("The file has no certificate of the payment's block, so the validators' keys cannot prove it. --block-hash or --rpc can.")
	}
	switch {
	case certificates == nil:
	case set == nil:
		c.warn("The file's certificates were not checked, since no validator set is built in for its chain. --validators gives one.")
	default:
		c.anchorByCertificates(certificates, set)
	}
	if c.trust.Certified && !c.paymentSigned {
		c.cannotCheck("certificates", "the payment's block is signed", "no certificate of the payment's block verifies")
	}
}

func (c *checker) anchorByCertificates(certificates *Certificates, set *validators.Set) {
	history, err := certificates.follow(set, c.dataset.Payment.BlockNumber)
	var payment, submission []common.Hash
	if err == nil {
		payment, err = signedHash(history, certificates.Payment, c.dataset.Payment.BlockNumber)
	}
	if err == nil && c.dataset.Submission != nil {
		submission, err = signedHash(history, certificates.Submission, c.dataset.Submission.BlockNumber)
	}
	if err != nil {
		c.refuseCertificates(set, err)
		return
	}
	if payment == nil && certificates.Payment != nil || submission == nil && certificates.Submission != nil {
		c.warn(fmt.Sprintf("The validator set is of block %d, and certifies nothing up to there. An older one would.", set.Block))
	}
	if payment == nil && submission == nil {
		return
	}

	c.trust.PaymentBlock = slices.Concat(c.trust.PaymentBlock, payment)
	c.trust.SubmissionBlock = slices.Concat(c.trust.SubmissionBlock, submission)
	if c.paymentSigned = payment != nil; c.paymentSigned {
		// The signed bytes name no chain, and the keys do.
		c.trust.ChainID = &set.ChainID
	}
	c.hold("certificates", fmt.Sprintf("they verify under the validator set of block %d and %d proved change(s) of it",
		set.Block, len(history.Changes)), "")
	c.hold("validator_set", "no change of the set was left out", "nothing proves that; if one was, removed validators could have signed")
}

func (c *checker) hasOtherAnchor() bool { return len(c.trust.PaymentBlock) > 0 || c.trust.Node != nil }

// refuseCertificates fails the file, unless the checker's set may just be the wrong one for it.
func (c *checker) refuseCertificates(set *validators.Set, err error) {
	switch after := c.file.Certificates.ChangesAfter; {
	case set.Block < after, errors.Is(err, validators.ErrUpgraded):
		c.warn(fmt.Sprintf("The file's certificates do not follow from the validator set of block %d: %s. "+
			"Give --validators with a later set that you trust.", set.Block, quoted(err)))
	case c.trust.Validators == nil && c.hasOtherAnchor():
		c.warn("The file's certificates do not verify under the built-in validator set, and were passed over: " + quoted(err) + ".")
	default:
		c.fail("certificates", "signed by the validators", "%v", err)
	}
}

// follow takes the file's changes into a set, and then takes it on trust that there were no others below a height.
func (c *Certificates) follow(set *validators.Set, below uint64) (*validators.History, error) {
	history := &validators.History{}
	history.Pin(*set)
	for _, change := range c.Changes {
		height := change.Certificate.Height
		if height <= set.Block {
			continue
		}
		if height <= history.Last().Through || height >= below {
			return nil, fmt.Errorf("the change of the set in block %d is out of order", height)
		}
		history.Advance(height - 1)
		events, err := change.events()
		if err == nil {
			err = history.Take(validators.Change{Certificate: change.Certificate, Events: events})
		}
		if err != nil {
			return nil, fmt.Errorf("the change of the set in block %d does not verify: %w", height, err)
		}
	}
	history.Advance(max(below, 1) - 1)
	return history, nil
}

func (c *SetChange) events() (events []validators.Event, err error) {
	for i, proved := range c.Receipts {
		receipt, err := proved.Open(proved.TxIndex)
		switch {
		case err != nil:
			return nil, err
		case receipt.BlockHash != c.Certificate.BlockHash:
			return nil, errors.New("a receipt is of another block than the signed one")
		case i > 0 && proved.TxIndex <= c.Receipts[i-1].TxIndex:
			return nil, errors.New("its receipts are out of order")
		}
		events = append(events, validators.EventsIn(receipt.Logs...)...)
	}
	if len(events) == 0 {
		return nil, errors.New("its receipts show no event of the validator registry")
	}
	return events, nil
}

// signedHash is the anchor that a certificate gives for a height. It is nil if there is none, or the trusted set is younger.
func signedHash(history *validators.History, certificate *validators.Certificate, height uint64) ([]common.Hash, error) {
	switch {
	case certificate == nil:
		return nil, nil
	case certificate.Height != height:
		return nil, fmt.Errorf("the certificate given for block %d is for block %d", height, certificate.Height)
	case height <= history.Last().Pin.Block:
		return nil, nil
	}
	if err := history.Verify(certificate); err != nil {
		return nil, fmt.Errorf("the certificate of block %d does not verify: %w", height, err)
	}
	return []common.Hash{certificate.BlockHash}, nil
}

func (c *checker) checkAttester() {
	claimed, doubt := orNull(c.dataset.Payment.AttestedBy), doubtIndexer
	if c.paymentSigned && claimed == finality.ByValidators {
		doubt = ""
	}
	c.hold("payment.attested_by", claimed, doubt)
}
