package lineage

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Waiver is a person's decision to let a dataset settle without a check that could not be made.
type Waiver struct {
	FindingID uint64    `json:"finding_id,string"`
	By        string    `json:"by"`
	Reason    string    `json:"reason"`
	Time      time.Time `json:"time"`
}

// Waivable reports whether a finding only says that we cannot tell. What was found wrong is never waived.
func (k FindingKind) Waivable() bool {
	return k == FindingAmountUnknown || k == FindingManifestUnsupported
}

// WaiverFingerprint names what a waiver is for. A cause's key names the payment or the artifact,
// so no waiver carries over to another after a reorg.
func WaiverFingerprint(kind FindingKind, causeKey string) Fingerprint {
	return sha256.Sum256([]byte(string(kind) + " " + causeKey))
}

// reportWaivable reports a cause, and returns the waiver that covers it, or nil.
func (d *decider) reportWaivable(cause Cause) *Waiver {
	cause.Waiver = Latest(d.facts.Waivers, WaiverFingerprint(cause.Kind, cause.Key))
	d.report(cause)
	return cause.Waiver
}

func waived(waiver *Waiver, obstacle string) Check {
	check := skipped(fmt.Sprintf("waived by %s: %s (%s)", waiver.By, waiver.Reason, obstacle), waiver.Time)
	check.Waiver = waiver
	return check
}

// Waivers lists the waived checks by name. It is nil if there is none.
func (c *Checks) Waivers() map[CheckName]*Waiver {
	var waivers map[CheckName]*Waiver
	for i, check := range c.InOrder() {
		if check.Waiver == nil {
			continue
		}
		if waivers == nil {
			waivers = map[CheckName]*Waiver{}
		}
		waivers[CheckNames[i]] = check.Waiver
	}
	return waivers
}
