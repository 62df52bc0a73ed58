package finality

import (
	"fmt"
	"strconv"
	"strings"
)

// Policy is the rule by which a block becomes final. The zero value is "finalized".
type Policy struct {
	safe, certified bool
	confirmations   uint64
}

// ParsePolicy reads "finalized", "certified", "safe" or "confirmations:N".
func ParsePolicy(text string) (Policy, error) {
	name, count, hasCount := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	switch {
	case name == "finalized" && !hasCount:
		return Policy{}, nil
	case name == "certified" && !hasCount:
		return Policy{certified: true}, nil
	case name == "safe" && !hasCount:
		return Policy{safe: true}, nil
	case name == "confirmations":
		if n, err := strconv.ParseUint(strings.TrimSpace(count), 10, 32); err == nil && n > 0 {
			return Policy{confirmations: n}, nil
		}
	}
	return Policy{}, fmt.Errorf("%q is not a finality policy: use finalized, certified, safe or confirmations:N, with N at least 1", text)
}

// AtHead is the policy under which every block is final at once. A vote under it compares the endpoints' heads.
func AtHead() Policy { return Policy{confirmations: 1} }

// Certified reports whether a settlement needs the certificates of Arc's validators too. Endpoints then vote as under "finalized".
func (p Policy) Certified() bool { return p.certified }

// Tag is the block tag by which a node names the final block, or "" if the policy counts confirmations.
func (p Policy) Tag() string {
	switch {
	case p.confirmations > 0:
		return ""
	case p.safe:
		return "safe"
	default:
		return "finalized"
	}
}

// Confirmed is the highest block with enough confirmations, the head having one.
// It reports false if the chain is too short, or if the policy goes by a tag.
func (p Policy) Confirmed(head uint64) (uint64, bool) {
	if p.confirmations == 0 || head+1 < p.confirmations {
		return 0, false
	}
	return head + 1 - p.confirmations, true
}

func (p Policy) String() string {
	if p.certified {
		return "certified"
	}
	if tag := p.Tag(); tag != "" {
		return tag
	}
	return fmt.Sprintf("confirmations:%d", p.confirmations)
}
