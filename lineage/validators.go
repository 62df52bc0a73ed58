package lineage

import (
	"fmt"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

// ValidatorCauses lists what following the validator set leaves for the operator. An endpoint that merely lacks
// certificates or history is no cause, unless the rules need certificates.
func ValidatorCauses(history *validators.History, rules Rules) (causes []Cause) {
	if !history.Pinned() {
		return nil
	}
	add := func(kind FindingKind, key string, height uint64, format string, args ...any) {
		evidence := map[string]string{"block_number": strconv.FormatUint(height, 10)}
		causes = append(causes, Cause{Kind: kind, Key: key, Detail: fmt.Sprintf(format, args...), Evidence: evidence})
	}
	if height, upgraded := history.UpgradedAt(); upgraded {
		add(FindingValidatorsUnknown, fmt.Sprint("upgrade ", height), height,
			"in block %d %v, so no later block is certified", height, validators.ErrUpgraded)
	}
	if p := history.Difference; p != nil {
		add(FindingValidatorsUnknown, "difference", p.Height,
			"at block %d, %s. No block after %d is certified until the missing event is found", p.Height, p.Detail, history.Compared+1)
	}
	if p := history.Obstacle; p != nil && (rules.Certified || !p.Pruned) {
		add(FindingValidatorsUnknown, "obstacle", p.Height, "the validator set cannot be followed through block %d: %s", p.Height, p.Detail)
	}
	if p := history.Refusal; p != nil {
		add(FindingCertificateInvalid, "", p.Height, "%s. It counts as none", p.Detail)
	}
	return causes
}
