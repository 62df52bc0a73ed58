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
	flag := strings.Join(names, ",")
	var enum []lineage.RecordStatus
	for name := range strings.SplitSeq(flag, ",") {
		value := lineage.RecordStatus(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(referenceEnum, value) {
			return nil, fmt.Errorf("--status-enum %q: %q is not a status; for each of the contract's values in order, give one of %v", flag, name, referenceEnum)
		}
		enum = append(enum, value)
	}
	if !slices.Contains(enum, lineage.RecordPending) || !slices.Contains(enum, lineage.RecordPaid) {
		return nil, fmt.Errorf("--status-enum %q needs both pending and paid, as in pending,paid,rejected", flag)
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

func (c *Contract) wrongEnum(value lineage.Uint256, meaning string) error {
	return fmt.Errorf("%w: a registered dataset has status %s, which --status-enum %s %s; give the contract's statuses in order, as doctor suggests",
		ErrWrongEnum, value, strings.Join(c.StatusEnum(), ","), meaning)
}
