package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// certifyRound works on a copy of the set's history, and stores it in one transaction.
// So a problem that the round solves itself never shows as a finding.
type certifyRound struct {
	*Certifier
	stored, history validators.History
	// final is the height of the ledger's final block, or 0.
	final uint64
	// required is set if nothing settles without a certificate, and hurried if something waits that would.
	required, hurried bool

	sources []*chain.Client
	// thorough asks every source for logs and state, and not only the first that answers.
	thorough bool
	// ranges is how many more ranges of logs the round may read.
	ranges int

	verified []*validators.Certificate
}

func (r *certifyRound) load(s *ledger.Snapshot) (err error) {
	if final := s.Horizon.Final; final != nil {
		r.final = final.Number
	}
	r.required = s.Rules.Certified
	r.stored, err = s.Validators()
	r.history = r.stored
	return err
}

func (r *certifyRound) store(ctx context.Context) error {
	if !r.history.MayHaveMissedEvent() {
		r.history.Search = nil
	}
	if p := r.history.Obstacle; p != nil && r.stored.Obstacle == nil {
		r.logger.Warn("the validator set cannot be followed further, so later blocks are not certified",
			"block", p.Height, "error", p.Detail)
	}
	if len(r.verified) == 0 && reflect.DeepEqual(r.history, r.stored) {
		return ctx.Err()
	}
	return r.ledger.Update(ctx, func(tx *ledger.Tx) error {
		if err := tx.FollowValidators(r.history); err != nil {
			return err
		}
		return tx.KeepCertificates(r.verified)
	})
}

// served is what an endpoint gave for a certificate, which may be in no format that we know.
type served struct {
	chain.CertificateReply
	height   uint64
	endpoint string
}

// isAnswer is false if the endpoint served nothing at all.
func isAnswer(reply chain.CertificateReply) bool {
	return reply.Err == nil || errors.Is(reply.Err, validators.ErrUnknownFormat)
}

// servesCertificates spares following the set where it would be of no use.
func (r *certifyRound) servesCertificates(ctx context.Context) bool {
	return slices.ContainsFunc(r.sources, func(source *chain.Client) bool {
		reply := source.Certificates(ctx, []uint64{r.final})[0]
		return isAnswer(reply) || errors.Is(reply.Err, chain.ErrNoCertificate)
	})
}

// certify asks for certificates before it follows the set, so that an endpoint without any costs one call.
func (r *certifyRound) certify(ctx context.Context, heights []uint64) {
	if len(heights) > 0 && slices.Min(heights) <= r.history.Periods[0].Pin.Block {
		r.warnIfRequired("settlements wait for blocks that are no later than the pinned validator set: give an older --validators", heights)
	}
	heights = slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool { return height > r.final || !r.mayCertify(height) })
	answers := r.fetch(ctx, heights)
	if len(answers) == 0 {
		if len(heights) > 0 {
			r.warnIfRequired("settlements wait for certificates that no endpoint has served: if this lasts, add an --rpc that keeps them",
				heights)
		}
		return
	}
	var highest uint64
	for _, answer := range answers {
		highest = max(highest, answer.height)
	}
	compared := r.history.Compared+1 >= highest || r.triedToCompare.Load() >= highest || r.mayCompareLater()
	if !r.history.Trusts(highest) || !compared {
		r.catchUpBriefly(ctx)
	}

	refused := r.judge(answers)
	if len(refused) == 0 {
		return
	}
	r.searchUndone(ctx)
	if r.history.MayHaveMissedEvent() {
		// A change that is found now bears on those that have passed, too.
		r.catchUpBriefly(ctx)
		refused = r.judge(answers)
	}
	for _, source := range r.sources {
		again := r.fetchFrom(ctx, source, refused)
		for _, answer := range again {
			if r.verify(answer) == nil {
				place := slices.IndexFunc(answers, func(first served) bool { return first.height == answer.height })
				answers[place] = answer
				refused = slices.DeleteFunc(refused, func(height uint64) bool { return height == answer.height })
			}
		}
	}
	r.judge(answers)
}

// warnIfRequired tells of what keeps settlements from being final, and opens no finding.
func (r *certifyRound) warnIfRequired(message string, heights []uint64) {
	if r.required && !r.warned.Active() {
		r.warned.Failed()
		r.logger.Warn(message, "block", slices.Min(heights))
	}
}

// mayCertify reports whether the set for a height is known, or can be soon.
func (r *certifyRound) mayCertify(height uint64) bool {
	if r.history.Trusts(height) {
		return true
	}
	last := r.history.Last()
	_, upgraded := r.history.UpgradedAt()
	isNear := height > last.Pin.Block && height <= last.Through+nearRanges*r.client.LogSpan()
	return isNear && !upgraded && !r.setback.Active()
}

// catchUpBriefly is for a caller that a settlement waits for.
func (r *certifyRound) catchUpBriefly(ctx context.Context) {
	if r.setback.Active() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, followTime)
	defer cancel()
	// A range that an endpoint narrows takes several calls.
	r.ranges = 2 * nearRanges
	r.catchUp(ctx, r.final)
	if r.history.Trusts(r.final) && !r.history.MayHaveMissedEvent() && ctx.Err() == nil {
		r.setback.Reset()
	} else {
		r.setback.Failed()
	}
}

// fetch asks one source after another, each for the heights that the earlier ones had nothing for.
func (r *certifyRound) fetch(ctx context.Context, heights []uint64) (answers []served) {
	for _, source := range r.sources {
		answered := map[uint64]bool{}
		for _, answer := range r.fetchFrom(ctx, source, heights) {
			answers = append(answers, answer)
			answered[answer.height] = true
		}
		heights = slices.DeleteFunc(heights, func(height uint64) bool { return answered[height] })
	}
	return answers
}

func (r *certifyRound) fetchFrom(ctx context.Context, source *chain.Client, heights []uint64) (answers []served) {
	if len(heights) == 0 {
		return nil
	}
	if r.hurried && source != r.sources[0] {
		// A slow second endpoint must not hold up settlement. What it does not give now, it is asked for later.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, answerWait)
		defer cancel()
	}
	for i, reply := range source.Certificates(ctx, heights) {
		if isAnswer(reply) {
			answers = append(answers, served{CertificateReply: reply, height: heights[i], endpoint: source.Name()})
		}
	}
	return answers
}

func (r *certifyRound) verify(answer served) error {
	err := answer.Err
	if err == nil {
		err = r.history.Verify(answer.Certificate)
	}
	if err != nil {
		return fmt.Errorf("the certificate of block %d from %s does not verify: %w", answer.height, answer.endpoint, err)
	}
	return nil
}

// judge sorts the answers anew, notes the newest that fails, and lists the heights of all that do.
// One whose set is not known neither passes nor fails.
func (r *certifyRound) judge(answers []served) (refused []uint64) {
	r.verified = nil
	refusal := r.stored.Refusal
	var newest *validators.Problem
	for _, answer := range answers {
		if !r.history.Trusts(answer.height) {
			continue
		}
		if refusal != nil && refusal.Height == answer.height {
			refusal = nil
		}
		err := r.verify(answer)
		if err == nil {
			r.verified = append(r.verified, answer.Certificate)
			continue
		}
		refused = append(refused, answer.height)
		if newest == nil || answer.height > newest.Height {
			newest = validators.ProblemOf(answer.height, err)
		}
	}
	r.history.Refusal = cmp.Or(newest, refusal)
	return refused
}

// certificateAt is the first certificate for a height that verifies. Each source is asked twice if it serves one that does not.
func (r *certifyRound) certificateAt(ctx context.Context, height uint64) (*validators.Certificate, error) {
	var refused, lacking error
	for _, source := range r.sources {
		for range 2 {
			reply := source.Certificates(ctx, []uint64{height})[0]
			if !isAnswer(reply) {
				lacking = fmt.Errorf("its certificate is not served: %w", reply.Err)
				break
			}
			if refused = r.verify(served{CertificateReply: reply, height: height, endpoint: source.Name()}); refused == nil {
				return reply.Certificate, nil
			}
		}
	}
	return nil, cmp.Or(refused, lacking)
}
