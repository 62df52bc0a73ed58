package bindings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var referenceEnum = []lineage.RecordStatus{lineage.RecordNone, lineage.RecordPending, lineage.RecordPaid, lineage.RecordRejected}

// parseEnum takes the names one by one or joined by commas. A name may repeat, since a contract
// can have several stages that are all pending to us.
func parseEnum(names []string) ([]lineage.RecordStatus, error) {
	if len(names) == 0 {
		return referenceEnum, nil
	}
	joined := strings.Join(names, ",")
	var enum []lineage.RecordStatus
	for name := range strings.SplitSeq(joined, ",") {
		value := lineage.RecordStatus(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(referenceEnum, value) {
			return nil, fmt.Errorf("%w %q: %q is not a status; each of the contract's values, in order, must be one of %v",
				ErrBadEnum, joined, name, referenceEnum)
		}
		enum = append(enum, value)
	}
	if !slices.Contains(enum, lineage.RecordPending) || !slices.Contains(enum, lineage.RecordPaid) {
		return nil, fmt.Errorf("%w %q: it needs both pending and paid, as in pending,paid,rejected", ErrBadEnum, joined)
	}
	return enum, nil
}

// StatusEnum names the contract's status values in order.
func (c *Contract) StatusEnum() []string {
	names := make([]string, len(c.enum))
	for i, value := range c.enum {
		names[i] = string(value)
	}
	return names
}
