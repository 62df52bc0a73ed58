package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// certificateLag is how far below the head a certificate is asked for, since the newest block's may not be made yet.
const certificateLag = 2

// validatorHistory is what indexing would start from on an endpoint's chain. It is not pinned if there is no set for it.
func (d *doctor) validatorHistory(ctx context.Context, e *endpoint) *validators.History {
	var history validators.History
	if d.ledger != nil {
		// The database's own checks tell of a failure.
		history, _ = ledger.Get(ctx, d.ledger, (*ledger.Snapshot).Validators)
	}
	chainID, set := e.Identity().ChainID, d.options.Validators
	if set == nil && !history.Pinned() {
		set = validators.Genesis(chainID)
	}
	if set != nil && set.ChainID == chainID {
		history.Pin(*set)
	}
	return &history
}

// examineCertificates says whether they are served, and how far back.
func (e *endpoint) examineCertificates(ctx context.Context, history *validators.History) {
	const name = "certificates"
	if !history.Pinned() {
		return
	}
	newest := max(e.head.Number, certificateLag+1) - certificateLag
	reply := e.Certificates(ctx, []uint64{newest})[0]
	if errors.Is(reply.Err, chain.ErrNoCertificate) {
		// An endpoint may keep very few.
		newest = max(e.head.Number, 1)
		reply = e.Certificates(ctx, []uint64{newest})[0]
	}
	if errors.Is(reply.Err, chain.ErrNoMethod) {
		e.skip(name, "they are not served: validators attest payments only with an --rpc that has arc_getCertificate")
		return
	} else if reply.Err != nil {
		e.warn(name, "none is served for block %d, so validators may not attest payments: %v", newest, reply.Err)
		return
	}
	e.certificate = reply.Certificate

	switch oldest, err := e.oldestCertificate(ctx, newest); {
	case err != nil:
		e.warn(name, "they are served from block %d, and perhaps earlier: %v", oldest, err)
	case oldest > history.Last().Through+1:
		e.warn(name, "they are served from block %d only, so older payments and changes of the validator set are not certified: "+
			"add an --rpc that keeps them, or pin a later set with --validators", oldest)
	default:
		e.ok(name, "they are served from block %d", oldest)
	}
}

// oldestCertificate searches by halves, since nodes prune from the start. On a failure it gives the oldest that it has seen.
func (e *endpoint) oldestCertificate(ctx context.Context, newest uint64) (uint64, error) {
	lacking, served := uint64(0), newest
	for probe := uint64(1); lacking+1 < served; probe = lacking + (served-lacking)/2 {
		switch err := e.Certificates(ctx, []uint64{probe})[0].Err; {
		case err == nil:
			served = probe
		case errors.Is(err, chain.ErrNoCertificate):
			lacking = probe
		default:
			return served, err
		}
	}
	return served, nil
}

// examineValidators says whether the trusted set is of use for the endpoints' certificates.
func (d *doctor) examineValidators(ctx context.Context) {
	const name = "validators"
	if d.node == nil {
		return
	}
	all := section{subject: "rpc", target: "all"}
	defer func() { d.Checks = append(d.Checks, all.observations...) }()
	if err := d.options.CheckValidators(d.node.Identity().ChainID, d.known); err != nil {
		all.fail(name, "%v", err)
		return
	}
	problem := GradeWarn
	if d.options.Finality.Certified() {
		problem = GradeFail
	}
	serving := slices.IndexFunc(d.endpoints, func(e *endpoint) bool { return e.certificate != nil })
	if serving < 0 {
		if problem == GradeFail {
			all.fail(name, "no endpoint serves certificates, so nothing would be final: add an --rpc that does, or change --finality")
		}
		return
	}

	e := d.endpoints[serving]
	history := d.validatorHistory(ctx, e)
	if first := history.Periods[0].Pin.Block; problem == GradeFail && first > 0 {
		all.warn("pinned_set", "it certifies only blocks after %d, so a dataset that was submitted by then is never final: "+
			"if there is one, give an older --validators", first)
	}
	set, err := history.Present()
	if err != nil {
		all.note(name, problem, "%v: pin the present one with `arcv-indexer validators` and --validators", err)
		return
	}
	if err := e.certificate.Verify(set.Voters()); err == nil {
		all.ok(name, "the certificate of block %d verifies under the set of block %d", e.certificate.Height, set.Block)
		return
	}
	// That the set has changed since is no fault, so this never fails.
	blocks := max(e.head.Number, set.Block) - set.Block
	all.warn(name, "the certificate of block %d does not verify under the set of block %d. If the set has changed since, "+
		"following it takes about %d call(s), which a file from `arcv-indexer validators` spares; if not, check --rpc and --validators",
		e.certificate.Height, set.Block, blocks/e.LogSpan()+1)
}
