package validators

import (
	"errors"
	"fmt"
)

// Progress is how far the set has been followed, and what stands in the way. It is stored, so its JSON names must not change.
type Progress struct {
	// Revision rises each time that a history is stored, so that no writer undoes another's work.
	Revision uint64 `json:"revision"`
	// Periods rise by their pins, and do not overlap.
	Periods []Period `json:"periods"`
	// Compared is the last block at which the registry's state had the same voters.
	Compared uint64 `json:"compared"`

	// Difference is set while an endpoint's state has other voters. No block after Compared is then certified.
	Difference *Problem `json:"difference,omitempty"`
	// Obstacle is why the last period goes no further.
	Obstacle *Problem `json:"obstacle,omitempty"`
	// Refusal is the newest certificate that was served, and did not verify.
	Refusal *Problem `json:"refusal,omitempty"`
	// Search is how far back a missed event has been looked for. It is nil until a search begins.
	Search *Search `json:"search,omitempty"`
}

// Problem is something that went wrong at one block.
type Problem struct {
	Height uint64 `json:"height"`
	Detail string `json:"detail"`
	// MayBeMissedEvent is set if a change that we have not seen would explain it.
	MayBeMissedEvent bool `json:"may_be_missed_event,omitempty"`
	// Pruned is set if the endpoints merely lack old certificates or history.
	Pruned bool `json:"pruned,omitempty"`
}

// ProblemOf describes an error about one block.
func ProblemOf(height uint64, err error) *Problem {
	otherSet := errors.Is(err, ErrUnknownSigner) || errors.Is(err, ErrNoQuorum) || errors.Is(err, ErrMissedEvent)
	return &Problem{Height: height, Detail: err.Error(), MayBeMissedEvent: otherSet}
}

// Search goes down the chain twice: by logs, which is quick, and by the headers' blooms, which leave nothing out.
// Each field is the highest block that is still to be looked at.
type Search struct {
	Logs    uint64 `json:"logs"`
	Headers uint64 `json:"headers"`
}

// Trusts reports whether a certificate for this height can be judged now.
func (h *History) Trusts(height uint64) bool {
	if h.Difference != nil && height > max(h.Compared, h.Last().Pin.Block)+1 {
		return false
	}
	_, err := h.At(height)
	return err == nil
}

// NoteAgreement records that the registry's state has the present voters.
func (h *History) NoteAgreement() {
	h.Compared = h.Last().Through
	h.Difference = nil
}

// NoteDifference records that an endpoint's state has other voters than the present ones.
func (h *History) NoteDifference(endpoint string) {
	if h.Difference == nil {
		detail := fmt.Sprintf("getActiveValidatorSet() at %s gives other validators than the events that were found", endpoint)
		h.Difference = &Problem{Height: h.Last().Through, Detail: detail, MayBeMissedEvent: true}
		h.Search = nil
	}
}

// MayHaveMissedEvent reports whether there is cause to search. A certificate that fails under a set which state has borne out is no cause.
func (h *History) MayHaveMissedEvent() bool {
	blocked := h.Obstacle != nil && h.Obstacle.MayBeMissedEvent
	refused := h.Refusal != nil && h.Refusal.MayBeMissedEvent && h.Refusal.Height > h.Compared+1
	return h.Difference != nil || blocked || refused
}

// RecentBlocks is about ten minutes of Arc's. A ledger that has caught up follows the set more often than that.
const RecentBlocks = 1200

// Recent is the present set if it is fit to be pinned: in no doubt, and followed to about the final block.
func (h *History) Recent(final uint64) (*Set, error) {
	if !h.Pinned() {
		return nil, ErrSetUnknown
	}
	set, err := h.Present()
	switch through := h.Last().Through; {
	case err != nil:
		return nil, err
	case h.MayHaveMissedEvent():
		return nil, errors.New("a change of it may have been missed")
	case through == 0 || h.Obstacle != nil || through+RecentBlocks < final:
		return nil, fmt.Errorf("it has been followed only to block %d", through)
	}
	return set, nil
}
