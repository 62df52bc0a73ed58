package arweave

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// A body that is announced as longer than longBody, or that passes longBlindBody with no length,
// is put off until the other gateways have answered. Otherwise one gateway's endless
// garbage would hide the right bytes on the next for as long as the size limit allows.
const (
	longBody      = 1 << 30
	longBlindBody = 64 << 20
)

// Result is what the gateways showed about one id.
type Result struct {
	// Evidence has no Detail when the bytes were verified, and never Archived.
	Evidence lineage.ArtifactEvidence
	// Bundle is the transaction said to carry a verified item. It saves Archived a search.
	Bundle string
}

// Verify makes one attempt to find bytes with the artifact's digest, of at most limit bytes. If it
// finds them, they are the last that sink saw; sink may be nil. It fails only when ctx is done.
func (c *Client) Verify(ctx context.Context, artifact lineage.Artifact, limit int64, sink Sink) (Result, error) {
	if err := CheckID(artifact.ArweaveTxID); err != nil {
		return Result{Evidence: lineage.ArtifactEvidence{Outcome: lineage.ArtifactNoncanonicalID, Detail: err.Error()}}, nil
	}
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	a := attempt{client: c, artifact: artifact, limit: limit, sink: sink, buffer: buffer[:]}
	if d := a.search(ctx); d != nil {
		return verified(d), nil
	}
	result := a.judge(ctx)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return result, nil
}

// attempt is one pass over the gateways.
type attempt struct {
	client   *Client
	artifact lineage.Artifact
	limit    int64
	sink     Sink
	buffer   []byte
	misses   []*download
}

// search returns the first download that has the digest, or nil.
func (a *attempt) search(ctx context.Context) *download {
	var postponed []*download
	gateways := a.client.byHealth()
	for i, g := range gateways {
		d := &download{gateway: g, id: a.artifact.ArweaveTxID, limit: a.limit, blindLimit: min(a.limit, longBlindBody), sink: a.sink}
		if i < len(gateways)-1 || len(postponed) > 0 {
			d.limit = min(a.limit, longBody)
		}
		if a.matches(ctx, d) {
			return d
		}
		if errors.Is(d.err, errTooLarge) && max(d.length, d.size) <= a.limit {
			postponed = append(postponed, d)
		} else {
			a.misses = append(a.misses, d)
		}
	}
	// The shortest go first, and those with no length last.
	slices.SortStableFunc(postponed, func(x, y *download) int { return cmp.Compare(uint64(x.length), uint64(y.length)) })
	for _, d := range postponed {
		if a.matchesInFull(ctx, d) {
			return d
		}
		a.misses = append(a.misses, d)
	}
	return nil
}

// matchesInFull takes up a postponed download. One with no length is held to the size that the
// gateways list for the id, so an endless body ends long before the size limit.
func (a *attempt) matchesInFull(ctx context.Context, d *download) bool {
	d.limit, d.blindLimit = a.limit, a.limit
	if d.length == unknownLength {
		if listed := a.client.listedSize(ctx, d.id); listed > a.limit {
			return false
		} else if listed > 0 {
			d.blindLimit = listed
		}
	}
	matched := a.matches(ctx, d)
	if errors.Is(d.err, errTooLarge) && d.length == unknownLength && d.blindLimit < a.limit {
		d.err = errOverlong
	}
	return matched
}

// matches never accepts an empty body: gateways send those for ids that they do not know.
func (a *attempt) matches(ctx context.Context, d *download) bool {
	d.run(ctx, a.buffer)
	if d.err != nil {
		return false
	}
	if d.size > 0 && d.digest == a.artifact.DataSHA256 {
		return true
	}
	if d.size <= bufferSize { // An error page is then never fetched twice.
		summary := newPayloadHasher(d.size)
		_, _ = summary.Write(a.buffer[:d.size]) // Hashing cannot fail.
		d.payload = summary.sum()
	}
	return false
}

func verified(d *download) Result {
	return Result{
		Evidence: lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Gateways: []string{d.gateway.name}, Size: d.size},
		Bundle:   d.place.root,
	}
}

// judge says what it means that no gateway served the committed bytes.
func (a *attempt) judge(ctx context.Context) Result {
	// The given order, unlike the order of health, is the same in every attempt.
	slices.SortFunc(a.misses, func(x, y *download) int {
		return slices.Index(a.client.gateways, x.gateway) - slices.Index(a.client.gateways, y.gateway)
	})
	if d := a.prove(ctx); d != nil {
		if d.digest == a.artifact.DataSHA256 { // The upload really is empty.
			if a.sink != nil {
				a.sink.Reset()
			}
			return verified(d)
		}
		return Result{Evidence: lineage.ArtifactEvidence{
			Outcome: lineage.ArtifactMismatchProven, Gateways: []string{d.gateway.name}, Served: new(d.digest),
			Detail: fmt.Sprintf("the %d bytes signed under this id have SHA-256 %s, not the committed digest", d.size, d.digest),
		}}
	}

	evidence := lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive}
	var reports []string
	var anyBody, anyTooLarge bool
	first, unanimous := a.misses[0], true
	for _, d := range a.misses {
		evidence.Gateways = append(evidence.Gateways, d.gateway.name)
		reports = append(reports, d.gateway.name+" "+d.report())
		whole := d.err == nil && d.size > 0 && !d.unframed
		unanimous = unanimous && whole && d.digest == first.digest
		anyBody = anyBody || whole
		evidence.Outage = evidence.Outage || !answered(d.err)
		anyTooLarge = anyTooLarge || errors.Is(d.err, errTooLarge)
	}
	evidence.Detail = strings.Join(reports, "; ")
	switch {
	case unanimous:
		evidence.Outcome, evidence.Served = lineage.ArtifactMismatchUnproven, new(first.digest)
		evidence.Detail = "every gateway served the same other bytes, but no signature binds them to this id"
	case anyTooLarge && !anyBody:
		evidence.Outcome = lineage.ArtifactTooLarge
		evidence.Detail = fmt.Sprintf("over the limit of %d bytes; raise --max-artifact-size to check it", a.client.maxSize)
	}
	return Result{Evidence: evidence}
}

// report leaves out sizes and digests, which differ each time for an error page that holds a date.
func (d *download) report() string {
	switch {
	case d.err != nil:
		return d.err.Error()
	case d.size == 0:
		return "served an empty body"
	default:
		return "served other bytes"
	}
}
