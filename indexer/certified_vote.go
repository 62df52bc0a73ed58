package indexer

import (
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// lagBeforeCertificate is how long finality waits for a lagging endpoint before a certificate is worth its calls.
const lagBeforeCertificate = 3 * time.Second

// putToValidators counts the ballots again under certificates, where the endpoints differ or finality waits for some.
// While they are in step it makes no call.
func (c *Certifier) putToValidators(ctx context.Context, vote *VoteResult, poller *Poller, q Question) error {
	signed := finality.Signed{}
	countAgainAt := func(height uint64) error {
		block, err := c.signedAt(ctx, vote, height)
		if block != nil {
			signed[height] = block.Hash
			vote.Verdict = finality.VoteUnder(signed, vote.Ballots, q.Memory, poller.quorum, q.Now)
			poller.markEndpoints(vote)
		}
		return err
	}
	if height, differ := vote.FirstDifference(); differ {
		if err := countAgainAt(height); err != nil {
			return err
		}
	}
	awaited := vote.Memory.Awaited
	if awaited == nil || (q.Hurried && q.Now.Sub(awaited.Since) < lagBeforeCertificate) {
		return nil
	}
	return countAgainAt(vote.HighestFinal())
}

// signedAt is the block that the validators signed at a height, or nil. It asks every endpoint that has the height,
// also one that was outvoted. Valid certificates for two blocks show that keys were lost, and decide nothing.
func (c *Certifier) signedAt(ctx context.Context, vote *VoteResult, height uint64) (signed *finality.BlockRef, err error) {
	reaching := func(height uint64) (sources []*chain.Client) {
		for i, ballot := range vote.Ballots {
			if ballot.Reply == finality.Answered && ballot.Head >= height {
				sources = append(sources, vote.endpoints[i].node.Impatient())
			}
		}
		return sources
	}
	err = c.withRound(ctx, func(r *certifyRound) error {
		signed = nil
		if !r.mayCertify(height) {
			return nil
		}
		calls, cancel := context.WithTimeout(ctx, followTime)
		defer cancel()
		var answers []served
		for _, source := range reaching(height) {
			answers = append(answers, r.fetchFrom(calls, source, []uint64{height})...)
		}
		if len(answers) == 0 {
			return nil
		}

		// Each endpoint is asked for the logs that it has, so that one cannot hide a removal that the others have seen.
		r.thorough, r.ranges = true, 2*nearRanges
		for _, target := range finality.Heights(vote.Ballots, finality.Memory{}) {
			r.sources = reaching(target)
			if len(r.sources) > 0 {
				r.follow(calls, min(target, height-1))
			}
		}
		answers = slices.DeleteFunc(answers, func(answer served) bool { return !r.history.Trusts(height) || r.verify(answer) != nil })
		for _, answer := range answers {
			if signed = new(answer.Certificate.Block()); signed.Hash != answers[0].Certificate.BlockHash {
				signed = nil
				break
			}
		}
		return nil
	})
	return signed, err
}
