package arweave

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// downloadsInOrder follows the given order of the gateways, which unlike that of their health is the same in every attempt.
func (s *search) downloadsInOrder() []*download {
	downloads := make([]*download, len(s.client.gateways))
	for i, g := range s.client.gateways {
		downloads[i] = s.of(g)
	}
	return downloads
}

// judge says what it means that no gateway served the committed bytes.
func (s *search) judge(ctx context.Context) (Result, error) {
	if s.upload.NoDigest {
		return s.judgeUnproven(), nil
	}
	d, _, err := s.prove(ctx)
	switch {
	case err != nil:
		return Result{}, err
	case d == nil:
		return s.judgeUnproven(), nil
	}
	return s.judgeSigned(d), nil
}

// judgeEarly tries a proof of each new body before a slow gateway is waited for. Nothing that it sends could outrank one.
func (s *search) judgeEarly(ctx context.Context) (result Result, proven bool, err error) {
	if !slices.ContainsFunc(s.Downloads, func(d *download) bool { return d.whole() && !d.Examined }) {
		return Result{}, false, nil
	}
	signed, _, err := s.prove(ctx)
	if err != nil {
		return Result{}, false, err
	}
	if signed != nil {
		return s.judgeSigned(signed), true, nil
	}
	for _, d := range s.Downloads {
		d.Examined = d.whole()
	}
	return Result{}, false, nil
}

func (s *search) judgeSigned(d *download) Result {
	if d.Digest == s.upload.DataSHA256 { // The upload really is empty.
		if s.upload.Sink != nil {
			s.upload.Sink.Reset()
		}
		return s.verified(d)
	}
	return Result{Evidence: lineage.ArtifactEvidence{
		Outcome: lineage.ArtifactMismatchProven, Gateways: []string{nameOfKey(d.Gateway)}, Served: new(d.Digest),
		Detail: fmt.Sprintf("the %d bytes signed under this id have SHA-256 %s, not the committed digest", d.Body.Size, d.Digest),
	}}
}

func (s *search) judgeUnproven() Result {
	evidence := lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive}
	var reports []string
	var anyBody, anyTooLarge bool
	downloads := s.downloadsInOrder()
	first, unanimous := downloads[0], !s.upload.NoDigest
	for _, d := range downloads {
		name := nameOfKey(d.Gateway)
		evidence.Gateways = append(evidence.Gateways, name)
		reports = append(reports, name+" "+s.report(d))
		unanimous = unanimous && d.hasBody() && d.Digest == first.Digest
		anyBody = anyBody || d.hasBody()
		evidence.Outage = evidence.Outage || !answered(d.err())
		anyTooLarge = anyTooLarge || errors.Is(d.Failure, errTooLarge)
	}
	evidence.Detail = strings.Join(reports, "; ")
	switch {
	case unanimous:
		evidence.Outcome, evidence.Served = lineage.ArtifactMismatchUnproven, new(first.Digest)
		evidence.Detail = "every gateway served the same other bytes, but no signature binds them to this id"
	case anyTooLarge && !anyBody:
		evidence.Outcome = lineage.ArtifactTooLarge
		evidence.Detail = fmt.Sprintf("over the limit of %d bytes; raise --max-artifact-size to check it", s.client.maxSize)
	}
	return Result{Evidence: evidence}
}

// hasBody reports whether the gateway served what could be all of an upload.
func (d *download) hasBody() bool { return d.whole() && d.Body.Size > 0 && !d.Unframed }

// report leaves out sizes and digests, which differ each time for an error page that holds a date.
func (s *search) report(d *download) string {
	switch {
	case d.Failure != "":
		return d.Failure.Error()
	case d.Body.Size == 0:
		return "served an empty body"
	case !s.upload.NoDigest:
		return "served other bytes"
	case s.headers.found:
		return "served bytes that the id's signature does not cover"
	case !s.headers.absentFrom[d.Gateway]:
		return "served bytes, but failed when asked for their signature"
	case d.Unframed:
		return "served bytes with nothing to show where they end"
	default:
		return "served another number of bytes than the id is listed with"
	}
}

// findByID looks among the whole bodies so far for the bytes of an upload that has no digest. If the id's
// signed header can be had, they must be the bytes that it covers. Otherwise a gateway's word must do.
func (s *search) findByID(ctx context.Context) (result Result, found bool, err error) {
	signed, headers, err := s.prove(ctx)
	s.headers = headers
	switch {
	case err != nil:
		return Result{}, false, err
	case signed != nil:
		return s.verified(signed), true, nil
	case headers.found:
		return Result{}, false, nil
	}
	for _, d := range s.downloadsInOrder() {
		if !d.hasBody() || !headers.absentFrom[d.Gateway] {
			continue
		}
		listed := s.client.listedSize(ctx, s.upload.ArweaveTxID)
		if err := ctx.Err(); err != nil {
			return Result{}, false, err
		}
		if listed == 0 || listed == d.Body.Size {
			result = s.verified(d)
			result.Evidence.UnprovenShards = 1
			return result, true, nil
		}
	}
	return Result{}, false, nil
}
