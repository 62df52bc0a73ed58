package arweave

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// A body that is announced as longer than longBody, or that passes longBlindBody with no length,
// is put off until the other gateways have answered. Otherwise one gateway's endless
// garbage would hide the right bytes on the next for as long as the size limit allows.
const (
	longBody      = 1 << 30
	longBlindBody = 64 << 20
)

// Upload is what an attempt looks for. It must be the same in each of the attempt's slices.
type Upload struct {
	lineage.Artifact
	// NoDigest says that only the id is known. Its signature then says which bytes are right, where that can be had.
	NoDigest bool
	// Limit is the most bytes that it may have.
	Limit int64
	// Sink may be nil. If the bytes are found, they are the last that it saw.
	Sink Sink
	// AskAgain fetches even from a gateway that served a wrong body to an earlier attempt.
	AskAgain bool
}

// Result is what the gateways showed about one id.
type Result struct {
	// Evidence has no Detail when the bytes were verified, and never Archived.
	Evidence lineage.ArtifactEvidence `json:"evidence"`
	// Bundle is the transaction said to carry a verified item. It saves Archived a search.
	Bundle string `json:"bundle,omitempty"`
}

// Verify makes one whole attempt to find bytes with the artifact's digest, of at most limit bytes. If it
// finds them, they are the last that sink saw; sink may be nil. It fails only when ctx is done.
func (c *Client) Verify(ctx context.Context, artifact lineage.Artifact, limit int64, sink Sink) (Result, error) {
	var attempt Attempt
	for {
		result, err := c.Continue(ctx, &attempt, Upload{Artifact: artifact, Limit: limit, Sink: sink}, new(Slice))
		if !errors.Is(err, ErrSliceOver) {
			return result, err
		}
	}
}

// Continue goes on with an attempt for one slice. Its error is ErrSliceOver or that of ctx, and after
// either the attempt is ready for the next slice. Without an error the attempt has ended.
func (c *Client) Continue(ctx context.Context, attempt *Attempt, upload Upload, slice *Slice) (Result, error) {
	if err := CheckID(upload.ArweaveTxID); err != nil {
		evidence := lineage.ArtifactEvidence{Outcome: lineage.ArtifactNoncanonicalID, Detail: err.Error()}
		return Result{Evidence: evidence}, nil //nolint:nilerr // A bad id is the attempt's outcome.
	}
	attempt.refresh(upload.AskAgain)
	s := search{Attempt: attempt, client: c, upload: upload, slice: slice}
	result, err := s.run(ctx)
	if err != nil {
		return Result{}, err
	}
	if outcome := result.Evidence.Outcome; outcome == lineage.ArtifactVerified || outcome.Fails() {
		*attempt = Attempt{}
	} else {
		attempt.end()
	}
	return result, nil
}

// search is one slice of an attempt.
type search struct {
	*Attempt
	client *Client
	upload Upload
	slice  *Slice
	// headers is what findByID last saw.
	headers headersSeen
}

func (s *search) run(ctx context.Context) (Result, error) {
	for {
		if s.upload.NoDigest {
			if result, found, err := s.findByID(ctx); found || err != nil {
				return result, err
			}
		}
		candidates := s.candidates()
		if len(candidates) == 0 {
			return s.judge(ctx)
		}
		chosen := fastest(candidates)
		d := candidates[chosen]
		if d.Pace.known() && !s.upload.NoDigest {
			if result, proven, err := s.judgeEarly(ctx); proven || err != nil {
				return result, err
			}
		}
		matched, err := s.visit(ctx, d, slices.Delete(candidates, chosen, chosen+1))
		if err != nil {
			return Result{}, err
		}
		if matched {
			return s.verified(d), nil
		}
	}
}

// candidates are the downloads that may go on now, with those of dead and throttling gateways last.
// Postponed ones come only when there is no other: the shortest first, and those with no length last.
func (s *search) candidates() []*download {
	var open, postponed []*download
	for _, g := range s.client.byHealth() {
		switch d := s.of(g); {
		case d.ended():
		case !d.Postponed:
			open = append(open, d)
		case len(postponed) == 0 || uint64(d.Announced) < uint64(postponed[0].Announced):
			postponed = []*download{d}
		case d.Announced == postponed[0].Announced:
			postponed = append(postponed, d)
		}
	}
	if len(open) > 0 {
		return open
	}
	return postponed
}

// visit fetches from one gateway until its download ends, is postponed or yields to one of the rivals.
// It reports whether the body had the digest.
func (s *search) visit(ctx context.Context, d *download, rivals []*download) (matched bool, err error) {
	t := s.newTransfer(d)
	defer t.releaseBuffer()
	t.sink, t.summarize = s.upload.Sink, s.upload.NoDigest || slices.ContainsFunc(s.Downloads, (*download).servedWrongBody)
	if !s.setLimits(ctx, t) {
		s.fail(t, errTooLarge)
		return false, nil
	}
	own := d.Body
	if !s.upload.NoDigest { // Only a digest can vouch for a body from several gateways.
		s.inherit(d)
	}
	var yieldBelow float64
	for _, rival := range rivals {
		yieldBelow = max(yieldBelow, rival.Pace.promise())
	}

	err = t.runPaced(ctx, yieldBelow)
	if err == nil {
		return s.takeBody(t), nil
	}
	if t.received.Load() > 0 {
		t.save()
	} else {
		d.Body = own
	}
	failed, isFailure := errors.AsType[failure](err)
	switch {
	case errors.Is(err, errYielded):
	case !isFailure:
		return false, err
	case failed == errTooLarge:
		s.takeTooLarge(t)
	default:
		s.fail(t, failed)
	}
	return false, nil
}

func (s *search) newTransfer(d *download) *transfer {
	return &transfer{download: d, gateway: s.client.byKey(d.Gateway), id: s.upload.ArweaveTxID, slice: s.slice}
}

// setLimits reports false if the upload is known to be too large. A postponed body with no length is held to
// the size that the gateways list for the id, so an endless one ends long before the size limit.
func (s *search) setLimits(ctx context.Context, t *transfer) bool {
	limit := s.upload.Limit
	t.limit, t.blindLimit = limit, limit
	switch {
	case !t.Postponed:
		t.blindLimit = min(limit, longBlindBody)
		if s.hasOtherThan(t.download) {
			t.limit = min(limit, longBody)
		}
	case t.Announced == unknownLength:
		listed := s.client.listedSize(ctx, t.id)
		if listed > 0 {
			t.blindLimit = listed
		}
		return listed <= limit
	}
	return true
}

// hasOtherThan reports whether another gateway may yet have the bytes.
func (s *search) hasOtherThan(d *download) bool {
	return slices.ContainsFunc(s.client.gateways, func(g *gateway) bool { return s.of(g) != d && !s.of(g).ended() })
}

// takeBody never accepts an empty body: gateways send those for ids that they do not know.
func (s *search) takeBody(t *transfer) (matched bool) {
	t.finish()
	t.gateway.recordDownload(nil)
	s.slice.Advance()
	switch {
	case !s.upload.NoDigest && t.Body.Size > 0 && t.Digest == s.upload.DataSHA256:
		return true
	case len(t.Body.Others) > 0:
		// Any of them may have served the wrong part.
		s.unmix()
		t.reopen()
	default:
		t.summarizeBuffer()
	}
	return false
}

// takeTooLarge postpones a body that is only suspect.
func (s *search) takeTooLarge(t *transfer) {
	blind := t.Announced == unknownLength
	if blind {
		t.Body = body{Size: t.Body.Size, Length: unknownLength} // No other gateway should go on from it.
	}
	switch {
	case !t.Postponed && max(t.Announced, t.Body.Size) <= s.upload.Limit:
		t.Postponed, t.Pace = true, pace{}
		s.slice.Advance()
	case blind && t.Postponed && t.blindLimit < s.upload.Limit:
		s.fail(t, errOverlong)
	default:
		s.fail(t, errTooLarge)
	}
}

func (s *search) fail(t *transfer, failed failure) {
	t.Failure, t.Ended = failed, time.Now()
	t.gateway.recordDownload(failed)
	s.slice.Advance()
}

// verified also sends to the back any gateway that yielded to the one that had the bytes.
func (s *search) verified(d *download) Result {
	for _, g := range s.client.gateways {
		if other := s.of(g); !other.ended() && other.Pace.known() {
			g.cooldown.Failed()
		}
	}
	s.client.byKey(d.Gateway).lastServed.Store(new(s.upload.ArweaveTxID))
	names := withName(d.Body.Others, nameOfKey(d.Gateway))
	return Result{
		Evidence: lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Gateways: names, Size: d.Body.Size},
		Bundle:   d.Place.Root,
	}
}
