package arweave

import (
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

const (
	// wrongBodyMemory is how long a gateway's wrong body is taken to be still the same.
	wrongBodyMemory = 10 * time.Minute
	// askAgainAfter is when a long attempt gives a gateway that had nothing another chance to be the faster one.
	askAgainAfter = 10 * time.Minute
	unknownLength = -1
)

// Attempt is one pass over the gateways for one id. The zero value has not begun. Between two slices it can be
// stored as JSON, and any process can go on with it, whatever gateways that has. Once it has ended, it holds
// what spares the next attempt work: the bytes so far, and which gateways served wrong ones.
type Attempt struct {
	Downloads []*download `json:"downloads,omitempty"`
	// Unmixed is set once bytes from several gateways have lacked the digest. Each must then serve all of its own.
	Unmixed bool `json:"unmixed,omitempty"`
}

// download is what one gateway has shown of an id.
type download struct {
	// Gateway is the gateway's key.
	Gateway string `json:"gateway"`
	Body    body   `json:"body"`
	Place   place  `json:"place,omitzero"`

	// Disagrees is set if the gateway cannot add to another's bytes: it ignores ranges, or has another length.
	Disagrees bool `json:"disagrees,omitempty"`
	// BadRanges counts its wrong answers to ranges, in a row.
	BadRanges int `json:"bad_ranges,omitempty"`
	// Furthest is the most bytes that it has reached, and Fruitless counts its failures since.
	Furthest  int64 `json:"furthest,omitempty"`
	Fruitless int   `json:"fruitless,omitempty"`
	// Postponed is set for a body of a suspect length, which is Announced or unknown.
	Postponed bool  `json:"postponed,omitempty"`
	Announced int64 `json:"announced,omitempty"`
	Pace      pace  `json:"pace,omitzero"`
	// Latency is the least time that a range has taken to begin.
	Latency time.Duration `json:"latency,omitempty"`
	// Quick is set if the last range was, so that the next are asked for ahead.
	Quick bool `json:"quick,omitempty"`

	// Ended is when the download failed or its body was whole, or zero.
	Ended   time.Time `json:"ended,omitzero"`
	Failure failure   `json:"failure,omitempty"`
	// Earlier is set if that was in an earlier attempt.
	Earlier bool `json:"earlier,omitempty"`
	// Digest is that of a whole body. Unframed is set if only the connection's end marked its end, so it may have been cut.
	Digest   common.Hash `json:"digest,omitzero"`
	Unframed bool        `json:"unframed,omitempty"`
	// Payload is known only where a proof needs it, and Again is the second download that it may take.
	Payload *payload  `json:"payload,omitempty"`
	Again   *download `json:"again,omitempty"`
	// Examined is set once a proof has been tried on it ahead of the other downloads' ends.
	Examined bool `json:"examined,omitempty"`
}

// body is the bytes so far, as the states of everything that they went through.
type body struct {
	Size int64 `json:"size"`
	// Length is as announced.
	Length int64 `json:"length"`
	// Others are the other gateways that served a part.
	Others  []string       `json:"others,omitempty"`
	Hash    []byte         `json:"hash,omitempty"`
	Sink    []byte         `json:"sink,omitempty"`
	Summary *payloadHasher `json:"summary,omitempty"`
}

func (b *body) resumable() bool { return b.Hash != nil }

func (d *download) ended() bool { return !d.Ended.IsZero() }

func (d *download) whole() bool { return d.ended() && d.Failure == "" }

// err is nil unless the download has failed.
func (d *download) err() error {
	if d.Failure == "" {
		return nil
	}
	return d.Failure
}

// servedWrongBody reports whether asking again would most likely bring the same useless bytes.
func (d *download) servedWrongBody() bool {
	tooLong := d.Failure == errTooLarge || d.Failure == errOverlong
	return d.Body.Size > 0 && (tooLong || (d.whole() && !d.Unframed))
}

// reopen keeps nothing but the bytes so far.
func (d *download) reopen() {
	fresh := download{Gateway: d.Gateway}
	if d.Body.resumable() {
		fresh.Body, fresh.Place = d.Body, d.Place
	}
	*d = fresh
}

// IsZero reports whether the attempt holds nothing that is worth saving.
func (a *Attempt) IsZero() bool { return len(a.Downloads) == 0 }

// Progress is the most bytes that a download could go on from, and the length of the whole, which is negative if unknown.
func (a *Attempt) Progress() (size, length int64) {
	furthest := body{Length: unknownLength}
	for _, d := range a.Downloads {
		if d.Again != nil {
			d = d.Again
		}
		if d.Body.resumable() && d.Body.Size > furthest.Size {
			furthest = d.Body
		}
	}
	return furthest.Size, furthest.Length
}

// of returns a gateway's download, which it adds if there is none.
func (a *Attempt) of(g *gateway) *download {
	for _, d := range a.Downloads {
		if d.Gateway == g.key {
			return d
		}
	}
	d := &download{Gateway: g.key}
	a.Downloads = append(a.Downloads, d)
	return d
}

// refresh reopens the downloads whose endings are too old to go by.
func (a *Attempt) refresh(forgetWrongBodies bool) {
	for _, d := range a.Downloads {
		age := time.Since(d.Ended)
		forgotten := d.Earlier && (forgetWrongBodies || age >= wrongBodyMemory)
		hadNothing := d.Failure != "" && d.Body.Size == 0 && (answered(d.Failure) || outage(d.Failure))
		if forgotten || (hadNothing && age >= askAgainAfter) {
			d.reopen()
		}
	}
}

// inherit lets a download go on from the furthest that any gateway has come.
func (a *Attempt) inherit(d *download) {
	if a.Unmixed || d.Disagrees {
		return
	}
	for _, other := range a.Downloads {
		if other.Body.resumable() && other.Body.Size > d.Body.Size {
			d.Body = other.Body
			d.Body.Summary = nil // A proof takes no mixed body.
			d.Body.Others = withName(other.Body.Others, nameOfKey(other.Gateway))
		}
	}
}

// unmix drops every body that has parts from several gateways.
func (a *Attempt) unmix() {
	a.Unmixed = true
	for _, d := range a.Downloads {
		if len(d.Body.Others) > 0 {
			d.Body, d.Furthest = body{}, 0
		}
	}
}

// end keeps what the next attempt can use.
func (a *Attempt) end() {
	for _, d := range a.Downloads {
		if !d.servedWrongBody() {
			d.reopen()
			continue
		}
		d.Earlier = true
		if d.Again != nil && !d.Again.whole() {
			d.Again.reopen()
		}
	}
	a.Downloads = slices.DeleteFunc(a.Downloads, func(d *download) bool { return !d.Earlier && !d.Body.resumable() })
	a.Unmixed = a.Unmixed && !a.IsZero()
}

// withName returns a sorted set of names, and leaves the old one as it is.
func withName(names []string, name string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, []string{name}))))
}
