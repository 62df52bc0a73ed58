package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/validators"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

const (
	// stateTries is how often a state that differs is read before that counts. One reply may be a lagging backend's.
	stateTries = 2
	// maxHeadLead is how far above the final block the set is followed, to compare it where only the newest state is served.
	maxHeadLead = 1000
)

// catchUp follows the set towards a height, compares it with the registry's state, and looks for any event that was missed.
func (r *certifyRound) catchUp(ctx context.Context, target uint64) {
	for ctx.Err() == nil {
		r.follow(ctx, target)
		if _, upgraded := r.history.UpgradedAt(); upgraded {
			// The upgrade explains any difference, and has a finding of its own.
			r.history.Difference = nil
			return
		}
		if r.mayCompareLater() {
			return
		}
		r.compare(ctx)
		if !r.history.MayHaveMissedEvent() || !r.search(ctx, r.history.Last().Through) {
			return
		}
	}
}

// mayCompareLater spares a settlement the call for the registry's state, where the node's word would settle it anyway.
// The regular round compares soon after, and withdraws any certificate that a missed event spoils.
func (r *certifyRound) mayCompareLater() bool {
	tried := r.triedToCompare.Load()
	comparedLately := tried > 0 && r.final < tried+validators.RecentBlocks
	return r.hurried && comparedLately && !r.history.MayHaveMissedEvent()
}

// follow takes the changes that the logs show, a range at a time. A change costs three calls.
func (r *certifyRound) follow(ctx context.Context, target uint64) {
	for ; r.history.Last().Through < target && r.ranges > 0; r.ranges-- {
		if _, upgraded := r.history.UpgradedAt(); upgraded {
			return
		}
		first := r.history.Last().Through + 1
		heights, through, err := r.blocksWithEvents(ctx, first, target, r.thorough)
		if err != nil {
			r.noteObstacle(ctx, first, err)
			return
		}
		for _, height := range heights {
			r.history.Advance(height - 1)
			if _, err := r.takeChange(ctx, height); err != nil {
				r.noteObstacle(ctx, height, err)
				return
			}
			if _, upgraded := r.history.UpgradedAt(); upgraded {
				return
			}
		}
		r.history.Advance(through)
	}
}

// noteObstacle leaves out the failures that pass by themselves.
func (r *certifyRound) noteObstacle(ctx context.Context, height uint64, err error) {
	problem := validators.ProblemOf(height, err)
	isWrong := isAny(err, validators.ErrUnknownFormat, validators.ErrBadSignature, validators.ErrRepeatedSigner)
	problem.Pruned = height < r.final && isAny(err, chain.ErrNoCertificate, chain.ErrHistoryUnavailable)
	switch {
	case ctx.Err() != nil:
	case !problem.MayBeMissedEvent && !isWrong && !problem.Pruned:
		r.logger.Warn("the validator set could not be followed for now", "block", height, "error", err)
	default:
		r.history.Obstacle = problem
	}
}

// blocksWithEvents lists in order where the logs show events, from block first on, and says how far they were read.
// The logs only say where to look.
func (r *certifyRound) blocksWithEvents(
	ctx context.Context, first, last uint64, everySource bool,
) (heights []uint64, through uint64, err error) {
	if heights, known := r.client.SightedValidatorEvents(first, last); known && !everySource {
		return heights, last, nil
	}
	answered := false
	for _, source := range r.sources {
		logs, failure := source.ValidatorLogs(ctx, first, last)
		if failure != nil {
			err = failure
			continue
		}
		answered, last = true, logs.Through
		heights = append(heights, logs.ValidatorEventBlocks()...)
		if !everySource {
			break
		}
	}
	if !answered {
		return nil, 0, err
	}
	heights = slices.DeleteFunc(heights, func(height uint64) bool { return height > last })
	return slices.Compact(slices.Sorted(slices.Values(heights))), last, nil
}

// takeChange reads a block's events from its receipts, under a certificate of the set before it. It reports whether there were any.
func (r *certifyRound) takeChange(ctx context.Context, height uint64) (found bool, err error) {
	certificate, err := r.certificateAt(ctx, height)
	if err != nil {
		return false, err
	}
	block, err := r.signedBlock(ctx, certificate)
	if err != nil {
		return false, err
	}
	change := validators.Change{Certificate: *certificate}
	var indexes []uint64
	for index, receipt := range block.Receipts {
		if events := validators.EventsIn(receipt.Logs...); len(events) > 0 {
			change.Events = append(change.Events, events...)
			indexes = append(indexes, uint64(index))
		}
	}
	if len(indexes) == 0 {
		return false, nil
	}
	kept, err := receiptproof.Keep(block.RawHeader, block.Trie, indexes)
	if err != nil {
		return false, err
	}
	change.Proof = receiptproof.KeptSome{Kept: kept, TxIndexes: indexes}.Encode()
	err = r.history.Take(change)
	return err == nil, err
}

// signedBlock fetches the block that a certificate is for, with receipts that its hash proves.
func (r *certifyRound) signedBlock(ctx context.Context, certificate *validators.Certificate) (signed *chain.Block, err error) {
	for _, source := range r.sources {
		source.EachBlock(ctx, []uint64{certificate.Height}, func(_ uint64, block *chain.Block, failure error) {
			switch {
			case failure != nil:
				err = failure
			case block.Hash != certificate.BlockHash:
				err = fmt.Errorf("%s has block %s, and the validators signed another", source.Name(), block.BlockRef)
			default:
				signed, err = block, block.Unproved
			}
		})
		if err == nil {
			break
		}
	}
	return signed, err
}

// compare holds the present set against getActiveValidatorSet(). An endpoint that does not answer changes nothing.
func (r *certifyRound) compare(ctx context.Context) {
	agreed := false
	for _, source := range r.sources {
		same, err := r.stateAgrees(ctx, source)
		if err != nil {
			continue
		}
		if !same {
			r.history.NoteDifference(source.Name())
			return
		}
		agreed = true
		if !r.thorough && r.history.Difference == nil {
			break
		}
	}
	if ctx.Err() != nil {
		return
	}
	r.triedToCompare.Store(r.history.Last().Through + 1)
	if agreed {
		r.history.NoteAgreement()
	}
}

var errNotComparable = errors.New("the endpoint's state is of a block that the set has not been followed to")

func (r *certifyRound) stateAgrees(ctx context.Context, source *chain.Client) (same bool, err error) {
	for range stateTries {
		through := r.history.Last().Through
		var active validators.Voters
		active, err = source.ActiveValidators(ctx, &through)
		if errors.Is(err, chain.ErrStateUnavailable) && through >= r.final {
			active, err = r.newestState(ctx, source)
		}
		if err != nil || r.presentVotersAre(active) {
			return err == nil, err
		}
	}
	return false, nil
}

// newestState reads at the head. If that differs, the set is followed there too, since it may have changed after the final block.
func (r *certifyRound) newestState(ctx context.Context, source *chain.Client) (validators.Voters, error) {
	active, err := source.ActiveValidators(ctx, nil)
	if err != nil || r.presentVotersAre(active) {
		return active, err
	}
	head, err := source.Tagged(ctx, "latest")
	if err != nil {
		return nil, err
	}
	if head.Number <= r.final+maxHeadLead {
		r.follow(ctx, head.Number)
	}
	if head.Number != r.history.Last().Through {
		return nil, errNotComparable
	}
	return active, nil
}

func (r *certifyRound) presentVotersAre(voters validators.Voters) bool {
	present, err := r.history.Present()
	return err == nil && present.Voters().Equal(voters)
}
